#include "holdfast/actors/node_actor.hpp"
#include "holdfast/actors/spawn.hpp"

namespace holdfast {
namespace {

constexpr std::chrono::seconds retry_delay{1};
/// Nobody tells a node that another has archived.
constexpr std::chrono::seconds idle_look{3};

/// Keeps the index following the journal, a slice at a time so that look-ups get their turn, and tells the
/// coordinator which keys it may forget.
class indexer : public node_actor<indexer_actor> {
public:
  using node_actor::node_actor;

  const char* name() const override { return "indexer"; }

  behavior_type make_behavior() override {
    look_now_and_then();
    return {
        [this](journal_grew /*news*/) { on_news(); },
        [](const continuation& next) { next.resume(); },
    };
  }

private:
  void look_now_and_then() {
    on_news();
    after(idle_look, [this] { look_now_and_then(); });
  }

  void on_news() {
    has_news_ = true;
    if (!is_working_) advance();
  }

  void advance() {
    is_working_ = true;
    has_news_ = false;
    offload(
        sides().indexing, [](ledger_lookup& index) { return index.advance(); },
        [this](fallible<index_state> state) { on_advanced(std::move(state)); });
  }

  void on_advanced(fallible<index_state> state) {
    if (!state) {
      if (!figures().is_index_failing.exchange(true))
        spdlog::error("cannot write the index: {}", state.error());
      after(retry_delay, [this] { advance(); });
      return;
    }
    if (figures().is_index_failing.exchange(false)) spdlog::info("the index is being written again");
    peers().send(coordinator_on(peers().here()), keys_indexed{state->watermark, std::move(state->filters)});
    if (!figures().is_index_warm.exchange(true)) peers().send(membership_on(peers().here()), beat_now{});
    is_working_ = false;
    if (state->has_backlog || has_news_) advance();
  }

  bool is_working_ = false;
  bool has_news_ = false;
};

}  // namespace

indexer_actor spawn_indexer(caf::actor_system& system, context_ptr shared) {
  return system.spawn<indexer>(std::move(shared));
}

}  // namespace holdfast
