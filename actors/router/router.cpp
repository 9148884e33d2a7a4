#include "holdfast/actors/router/router.hpp"

#include <map>

#include "holdfast/actors/router/count_batches.hpp"
#include "holdfast/actors/spawn.hpp"
#include "holdfast/domain/commands/channel_scope.hpp"
#include "holdfast/domain/commands/validation.hpp"

namespace holdfast {

router::behavior_type router::make_behavior() {
  return {
      [this](command& request) { return on_request(request); },
      [this](submission& work) { on_submission(work); },
      [this](answer_batch& answers) { on_answers(answers); },
      [this](relayed& back) {
        forwarder_.on_relayed(back);
        send_answers();
      },
      [this](reads_answered& reply) {
        writer_reads_.on_answered(reply);
        run_queries();
        send_answers();
      },
      [this](const ask_activity& question) {
        peers().send(router_on(question.router),
                     activity_told{question.serial,
                                   {{peers().here(), watched_.look_at(question.skus, steady_now())}}});
      },
      [this](const activity_told& reply) {
        surveys_.on_told(reply);
        send_answers();
      },
      [this](const peer_lost& news) {
        forwarder_.on_peer_lost(news.peer);
        writer_reads_.on_peer_lost(news.peer);
        run_queries();
        send_answers();
      },
      [this](cluster_seen& news) { cluster_ = std::move(news.view); },
      [this](drain& request) { on_drain(request); },
      [](const continuation& next) { next.resume(); },
  };
}

/// All of these may refer to this actor.
void router::on_exit() {
  forwarder_.give_up_overdue(steady_time::max());
  stop_waiting();
  writer_reads_.give_up(steady_time::max());
  for (const caller& each : std::exchange(archive_steps_, {}))
    outbox_.add(each, refusal(problem_code::unknown_outcome, "the node has stopped"));
  outbox_.flush();
  promises_.clear();
  queries_.clear();
  slice_.reset();
}

/// A single request takes the same path as a submission, with this actor as its sink.
caf::typed_response_promise<answer> router::on_request(command& request) {
  auto promise = make_response_promise<answer>();
  promises_.emplace(++last_tag_, promise);
  submission work{answer_sink{router_actor{this}}};
  work.items.push_back({last_tag_, std::move(request)});
  on_submission(work);
  return promise;
}

void router::on_answers(answer_batch& answers) {
  for (tagged_answer& each : answers.items) {
    promises_.at(each.tag).deliver(std::move(each.reply));
    promises_.erase(each.tag);
  }
  send_answers();
}

void router::on_submission(submission& work) {
  const steady_time now = steady_now();
  std::map<node_number, std::vector<tagged_command>> elsewhere;
  // Those for this node's coordinator close up in place.
  auto end_of_local = work.items.begin();
  // The coordinator enforces its limit, but under overload a refusal has to cost next to nothing.
  const bool is_coordinator_full = figures().queued >= options().limits.queue;
  for (tagged_command& item : work.items) {
    if (is_coordinator_full && is_new_demand(item.request)) {
      watched_.note_limited(item.request);
      outbox_.add({{work.reply_to}, item.tag}, queue_is_full());
    } else if (std::optional<problem> refused = admit(item.request, item.wishes.by.get(), now)) {
      if (refused->code == problem_code::rate_limited) watched_.note_limited(item.request);
      outbox_.add({{work.reply_to}, item.tag}, std::move(*refused));
    } else if (const std::optional<digest> key = key_digest_of(item.request)) {
      if (const node_number owner = peers().owner_of(partition_of(*key)); owner != peers().here()) {
        elsewhere[owner].push_back(std::move(item));
      } else if (tagged_command& place = *end_of_local++; &place != &item) {
        place = std::move(item);
      }
    } else {
      for_writer_.reserve(work.items.size());
      on_keyless(work.reply_to, item);
    }
  }
  for (auto& [node, items] : elsewhere) forwarder_.forward(node, {work.reply_to, std::move(items)}, now);
  watch_forwarded();
  if (!for_writer_.empty()) writer_reads_.ask(work.reply_to, std::exchange(for_writer_, {}), now);
  work.items.erase(end_of_local, work.items.end());
  if (!work.items.empty()) peers().send(coordinator_on(peers().here()), admitted{std::move(work)});
  run_queries();
  outbox_.flush();
}

void router::watch_forwarded() {
  if (forwarder_.is_idle() || std::exchange(is_watching_forwarded_, true)) return;
  after(options().peers.beat(), [this] {
    forwarder_.give_up_overdue(steady_now());
    send_answers();
    is_watching_forwarded_ = false;
    watch_forwarded();
  });
}

std::optional<problem> router::admit(command& request, const principal* by, steady_time now) {
  if (std::optional<problem> refused = normalise(request)) return refused;
  if (std::optional<problem> refused = scope_to_channel(request, by)) return refused;
  if (is_draining_ && !std::holds_alternative<read_status>(request)) {
    return refusal(problem_code::busy, "the node is stopping");
  }
  if (const auto* cart = std::get_if<put_cart>(&request))
    return rates_.admit(cart->customer, cart->channel, now.time_since_epoch());
  const auto* wanted = std::get_if<reserve>(&request);
  return wanted != nullptr ? rates_.admit(wanted->customer, wanted->channel, now.time_since_epoch())
                           : std::nullopt;
}

void router::on_keyless(const answer_sink& sink, tagged_command& item) {
  const caller from{{sink}, item.tag};
  if (std::holds_alternative<read_status>(item.request)) {
    outbox_.add(from, status());
  } else if (std::holds_alternative<read_metrics>(item.request)) {
    outbox_.add(from, metrics());
  } else if (std::holds_alternative<reconcile>(item.request)) {
    if (!peers().send(reconciler_on(peers().here()), admitted{{sink, {item}}})) {
      outbox_.add(from, refusal(problem_code::busy, "the reconciler is being replaced"));
    }
  } else if (is_any_of<close_books, remove_slice>(item.request)) {
    on_archive_step(from, std::move(item.request));
  } else if (auto* batch = std::get_if<count_batch>(&item.request);
             batch != nullptr && !batch->is_dry_run && !batch->counts.empty()) {
    send(this, split_batch(system(), std::move(*batch), from, item.wishes.by, time_of_day()));
  } else {
    on_query(from, item);
  }
}

/// The coordinator finishes first, then what was sent elsewhere comes back, then the writer ends its term,
/// and only then does the node leave.
void router::on_drain(drain& request) {
  is_draining_ = true;
  stop_waiting();
  peers().send(coordinator_on(peers().here()), drain{callback([this, done = request.done] {
                 drained_ = done;
                 send_answers();
               })});
}

void router::send_answers() {
  outbox_.flush();
  if (!drained_ || slice_ || writer_reads_.size() > 0 || !promises_.empty() || !forwarder_.is_idle()) return;
  peers().send(writer_on(peers().here()), drain{callback([this, done = std::exchange(drained_, {})] {
                 peers().send(membership_on(peers().here()), drain{done});
               })});
}

router_actor spawn_router(caf::actor_system& system, context_ptr shared) {
  return system.spawn<router>(std::move(shared));
}

}  // namespace holdfast
