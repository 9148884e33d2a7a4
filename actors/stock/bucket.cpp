#include "holdfast/actors/node_actor.hpp"
#include "holdfast/actors/spawn.hpp"
#include "holdfast/domain/stock/share.hpp"

namespace holdfast {
namespace {

/// Holds a share of one SKU's unsold units. Its mailbox serialises the deductions, so they need no lock.
class bucket : public node_actor<bucket_actor> {
public:
  bucket(caf::actor_config& config, context_ptr shared, sku_name sku, any_address self, node_number manager)
      : node_actor(config, std::move(shared)), sku_(std::move(sku)), self_(self), manager_(manager) {
    ++figures().buckets;
  }

  const char* name() const override { return "bucket"; }

  behavior_type make_behavior() override {
    return {
        [this](take_units& batch) { on_take(batch); },     [this](deal& hand) { on_deal(hand); },
        [this](const restock& news) { on_restock(news); }, [this](gather /*request*/) { on_gather(); },
        [this](dismiss /*request*/) { on_dismiss(); },
    };
  }

  /// Runs however the actor ends. Monitors would not do: CAF keeps them in a list, and there may be 100,000
  /// buckets.
  void on_exit() override {
    --figures().buckets;
    peers().unbind(self_);
    // A host may dismiss its guest without the word of its manager.
    if (!is_dismissed_ || manager_ != self_.node) tell_manager(bucket_lost{sku_, self_});
  }

private:
  void on_take(take_units& batch) {
    if (!share_) return tell_manager(std::move(batch));

    units_taken taken{sku_, epoch_};
    taken.replies.reserve(batch.requests.size());
    take_units undecided{sku_, batch.coordinator};
    for (take_request& request : batch.requests) {
      share::result result = share_->take(request.wanted);
      if (result.outcome == share::verdict::undecided) {
        undecided.requests.push_back(std::move(request));
      } else {
        taken.replies.push_back({request.ticket, std::move(result.parts)});
      }
    }
    if (!taken.replies.empty()) peers().send(coordinator_on(batch.coordinator), std::move(taken));
    if (!undecided.requests.empty() || share_->is_running_low()) {
      tell_manager(call_for_units{round_, std::move(undecided)});
    }
  }

  void on_deal(deal& hand) {
    epoch_ = hand.epoch;
    round_ = hand.round;
    share_.emplace(std::move(hand.layout), std::move(hand.own), std::move(hand.ceiling));
  }

  void on_restock(const restock& news) {
    if (!share_) return;
    share_->note_return(news.parts, news.is_yours);
    if (news.is_yours && share_->is_overdrawn()) tell_manager(call_for_units{round_, {sku_}});
  }

  void on_gather() {
    if (!share_) return;
    tell_manager(gathered{sku_, round_, share_->own()});
    share_.reset();
  }

  void on_dismiss() {
    is_dismissed_ = true;
    quit();
  }

  void tell_manager(auto message) { peers().send(quota_manager_on(manager_), std::move(message)); }

  sku_name sku_;
  any_address self_;
  node_number manager_;
  epoch epoch_ = epoch::none;
  std::uint64_t round_ = 0;
  /// Absent from a gather to the next deal.
  std::optional<share> share_;
  bool is_dismissed_ = false;
};

}  // namespace

bucket_actor spawn_bucket(caf::actor_system& system, context_ptr shared, sku_name sku, any_address self,
                          node_number manager) {
  return system.spawn<bucket>(std::move(shared), std::move(sku), self, manager);
}

}  // namespace holdfast
