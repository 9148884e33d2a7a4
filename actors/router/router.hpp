#pragma once

#include <deque>

#include "holdfast/actors/node_actor.hpp"
#include "holdfast/actors/router/admission.hpp"
#include "holdfast/actors/router/forwarder.hpp"
#include "holdfast/actors/router/long_polls.hpp"
#include "holdfast/actors/router/surveys.hpp"
#include "holdfast/actors/router/writer_reads.hpp"
#include "holdfast/actors/watched_skus.hpp"

namespace holdfast {

/// Stands behind the node's handle. It checks every command, applies the rate limits, and passes each to the
/// coordinator that owns its key, on whichever node. Queries have no key. The writer answers them, or
/// else the ledger does.
class router : public node_actor<router_actor> {
public:
  router(caf::actor_config& config, context_ptr shared)
      : node_actor(config, std::move(shared)),
        rates_(options().limits.per_customer, options().limits.per_channel, options().limits.per_node) {}

  const char* name() const override { return "router"; }
  behavior_type make_behavior() override;
  void on_exit() override;

private:
  // router.cpp: the messages, and where each command goes.
  caf::typed_response_promise<answer> on_request(command& request);
  void on_answers(answer_batch& answers);
  void on_submission(submission& work);
  void watch_forwarded();
  std::optional<problem> admit(command& request, const principal* by, steady_time now);
  void on_keyless(const answer_sink& sink, tagged_command& item);
  void on_drain(drain& request);
  void send_answers();

  // waiting.cpp: queries, from their arrival to their answer.
  void on_query(const caller& from, tagged_command& item);
  void read_from_ledger(const caller& from, const tagged_command& query, std::optional<position> confirmed);
  void line_up(waiting_query query, steady_time now);
  void run_queries();
  void on_queries_answered(std::vector<waiting_query>& slice, std::vector<answer>& answers);
  void watch_journal();
  void stop_waiting();
  void watch_queries();

  // archiving.cpp: the steps that close the books and remove history.
  void on_archive_step(const caller& from, command&& step);

  // status.cpp: what the node says of itself.
  [[nodiscard]] node_status status() const;
  [[nodiscard]] metrics_text metrics() const;
  void prefer_unstored_pass(answer& last) const;

  admission rates_;
  outbox outbox_{peers()};
  forwarder forwarder_{peers(), outbox_, options()};
  bool is_watching_forwarded_ = false;
  cluster_view cluster_;
  std::uint64_t last_tag_ = 0;
  boost::unordered_flat_map<std::uint64_t, caf::typed_response_promise<answer>> promises_;

  /// The queries of the submission at hand.
  std::vector<tagged_command> for_writer_;
  writer_reads writer_reads_{peers(), std::bind_front(&router::read_from_ledger, this)};
  std::deque<waiting_query> queries_;
  /// With the search thread, which touches only the requests.
  std::shared_ptr<std::vector<waiting_query>> slice_;
  bool is_watching_ = false;

  long_polls polls_{outbox_};
  bool is_watching_journal_ = false;
  bool is_reading_head_ = false;
  surveys surveys_{peers(), outbox_};
  /// Only for the buyers that never reach a coordinator.
  watched_skus watched_;

  /// Who waits for each step that is with the upkeep thread, in their order.
  std::deque<caller> archive_steps_;

  bool is_draining_ = false;
  /// Set once the coordinator has drained.
  std::function<void()> drained_;
};

}  // namespace holdfast
