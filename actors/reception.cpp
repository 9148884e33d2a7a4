#include <deque>
#include <map>

#include "holdfast/actors/count_batches.hpp"
#include "holdfast/actors/forwarder.hpp"
#include "holdfast/actors/long_polls.hpp"
#include "holdfast/actors/node_actor.hpp"
#include "holdfast/actors/queries.hpp"
#include "holdfast/actors/spawn.hpp"
#include "holdfast/actors/surveys.hpp"
#include "holdfast/domain/admission.hpp"
#include "holdfast/domain/confinement.hpp"
#include "holdfast/domain/validation.hpp"

namespace holdfast {
namespace {

/// Queries share the reading thread with look-ups, so they take it for about this long at a time.
constexpr std::chrono::milliseconds query_slice{2};
constexpr std::size_t queries_per_slice_max = 256;
constexpr std::chrono::milliseconds query_check_interval{50};
constexpr std::chrono::milliseconds journal_check_interval{20};
constexpr std::chrono::seconds survey_wait{1};

/// Stands behind the node's handle. It checks every command, applies the rate limits, and passes each to the
/// desk that owns its key, on whichever node. Queries have no key, and are answered from the ledger.
class reception : public node_actor<reception_actor> {
public:
  reception(caf::actor_config& config, context_ptr shared)
      : node_actor(config, std::move(shared)),
        rates_(options().limits.per_customer, options().limits.per_channel, options().limits.per_node) {}

  const char* name() const override { return "reception"; }

  behavior_type make_behavior() override {
    return {
        [this](command& request) { return on_request(request); },
        [this](submission& work) { on_submission(work); },
        [this](answer_batch& answers) { on_answers(answers); },
        [this](relayed& back) {
          forwarder_.on_relayed(back);
          send_answers();
        },
        [this](const activity_told& reply) {
          surveys_.on_told(reply);
          send_answers();
        },
        [this](const peer_lost& news) {
          forwarder_.on_peer_lost(news.peer);
          send_answers();
        },
        [this](cluster_seen& news) { cluster_ = std::move(news.view); },
        [this](drain& request) { on_drain(request); },
        [](const continuation& next) { next.resume(); },
    };
  }

  /// All of these may refer to this actor.
  void on_exit() override {
    forwarder_.give_up_overdue(steady_time::max());
    stop_waiting();
    outbox_.flush();
    promises_.clear();
    queries_.clear();
    slice_.reset();
  }

private:
  /// A single request takes the same path as a submission, with this actor as its sink.
  caf::typed_response_promise<answer> on_request(command& request) {
    auto promise = make_response_promise<answer>();
    promises_.emplace(++last_tag_, promise);
    submission work{answer_sink{reception_actor{this}}};
    work.items.push_back({last_tag_, std::move(request)});
    on_submission(work);
    return promise;
  }

  void on_answers(answer_batch& answers) {
    for (tagged_answer& each : answers.items) {
      promises_.at(each.tag).deliver(std::move(each.reply));
      promises_.erase(each.tag);
    }
    send_answers();
  }

  void on_submission(submission& work) {
    const steady_time now = steady_now();
    std::map<node_number, std::vector<tagged_command>> by_desk;
    // The desk enforces its limit, but under overload a refusal has to cost next to nothing.
    const bool is_desk_full = figures().queued >= options().limits.queue;
    for (tagged_command& item : work.items) {
      if (is_desk_full && std::holds_alternative<reserve>(item.request)) {
        outbox_.add({{work.reply_to}, item.tag}, queue_is_full());
      } else if (std::optional<problem> refused = admit(item.request, item.wishes.by.get(), now)) {
        outbox_.add({{work.reply_to}, item.tag}, std::move(*refused));
      } else if (const std::optional<digest> key = key_digest_of(item.request)) {
        std::vector<tagged_command>& items = by_desk[peers().owner_of(partition_of(*key))];
        if (items.empty()) items.reserve(work.items.size());
        items.push_back(std::move(item));
      } else {
        on_keyless(work.reply_to, item, now);
      }
    }
    for (auto& [node, items] : by_desk) pass_to_desk(node, {work.reply_to, std::move(items)}, now);
    run_queries();
    outbox_.flush();
  }

  void pass_to_desk(node_number owner, submission work, steady_time now) {
    if (owner == peers().here()) {
      peers().send(desk_on(owner), admitted{std::move(work)});
    } else {
      forwarder_.forward(owner, std::move(work), now);
      watch_forwarded();
    }
  }

  void watch_forwarded() {
    if (forwarder_.is_idle() || std::exchange(is_watching_forwarded_, true)) return;
    after(options().peers.beat(), [this] {
      forwarder_.give_up_overdue(steady_now());
      send_answers();
      is_watching_forwarded_ = false;
      watch_forwarded();
    });
  }

  std::optional<problem> admit(command& request, const principal* by, steady_time now) {
    if (std::optional<problem> refused = normalise(request)) return refused;
    if (std::optional<problem> refused = confine(request, by)) return refused;
    if (is_draining_ && !std::holds_alternative<read_status>(request)) {
      return refusal(problem_code::busy, "the node is stopping");
    }
    const auto* wanted = std::get_if<reserve>(&request);
    return wanted != nullptr ? rates_.admit(*wanted, now.time_since_epoch()) : std::nullopt;
  }

  void on_keyless(const answer_sink& sink, tagged_command& item, steady_time now) {
    const caller from{{sink}, item.tag};
    if (std::holds_alternative<read_status>(item.request)) {
      outbox_.add(from, status());
    } else if (std::holds_alternative<read_metrics>(item.request)) {
      outbox_.add(from, metrics());
    } else if (std::holds_alternative<reconcile>(item.request)) {
      if (!peers().send(reconciler_on(peers().here()), admitted{{sink, {item}}})) {
        outbox_.add(from, refusal(problem_code::busy, "the reconciler is being replaced"));
      }
    } else if (auto* batch = std::get_if<count_batch>(&item.request);
               batch != nullptr && !batch->is_dry_run && !batch->counts.empty()) {
      send(this, split_batch(system(), std::move(*batch), from, item.wishes.by, time_of_day()));
    } else if (const std::size_t waiting = queries_.size() + polls_.size() + surveys_.size();
               std::cmp_greater_equal(waiting, options().limits.queue)) {
      outbox_.add(from, refusal(problem_code::busy, "{} queries are waiting already", waiting));
    } else if (const auto* watch = std::get_if<read_activity>(&item.request)) {
      after(survey_wait, [this, serial = surveys_.start(from, watch->sku, time_of_day(), cluster_)] {
        surveys_.finish(serial);
        send_answers();
      });
    } else {
      const auto* poll = std::get_if<list_events>(&item.request);
      const steady_time poll_until = now + (poll != nullptr ? poll->wait : millis{});
      line_up({.from = from,
               .request = std::move(item.request),
               .wishes = std::move(item.wishes),
               .poll_until = poll_until},
              now);
    }
  }

  void line_up(waiting_query query, steady_time now) {
    query.give_up_at = now + options().limits.patience(query.wishes.is_patient);
    queries_.push_back(std::move(query));
  }

  [[nodiscard]] metrics_text metrics() const {
    const node_status now = status();
    const instant today = time_of_day();
    return {
        figures().measured.to_text({.is_ready = now.ready,
                                    .queued = figures().queued,
                                    .buckets = now.buckets,
                                    .partitions = cluster_.partitions_of(peers().here()),
                                    .live_nodes = std::ranges::count(now.nodes, true, &member_status::alive),
                                    .unindexed = figures().unindexed,
                                    .expiry_lag = today - std::min(figures().earliest_due.load(), today)})};
  }

  [[nodiscard]] node_status status() const {
    const bool reaches_all =
        std::ranges::all_of(peers().workers(), [&](node_number each) { return peers().can_reach(each); });
    node_status now{.name = shared_context()->self.name,
                    .ready = figures().is_desk_ready && figures().is_beating && reaches_all && !is_draining_,
                    .buckets = figures().buckets};
    for (const member& each : cluster_.members) {
      const bool is_alive = cluster_.is_alive(each, options().peers.lease());
      const std::int64_t buckets = each.number == peers().here() ? now.buckets : each.buckets;
      now.nodes.push_back({each.name, is_alive, cluster_.partitions_of(each.number), is_alive ? buckets : 0});
    }
    return now;
  }

  void run_queries() {
    if (queries_.empty()) return;
    watch_queries();
    if (slice_) return;
    const auto end = queries_.begin() + std::min<std::ptrdiff_t>(std::ssize(queries_), queries_per_slice_max);
    slice_ = std::make_shared<std::vector<waiting_query>>(std::move_iterator{queries_.begin()},
                                                          std::move_iterator{end});
    queries_.erase(queries_.begin(), end);
    read(
        [slice = slice_, shared = shared_context(), &steady = clock()](ledger_reader& reader) {
          const steady_time stop_at = steady.now() + query_slice;
          std::vector<answer> answers;
          do {
            answers.push_back(answer_query(reader, (*slice)[answers.size()].request,
                                           shared->options.priorities, shared->clock->now()));
          } while (answers.size() < slice->size() && steady.now() < stop_at);
          return answers;
        },
        [this](fallible<std::vector<answer>> answers) {
          on_queries_answered(*std::exchange(slice_, nullptr), answers.value());
        });
  }

  void on_queries_answered(std::vector<waiting_query>& slice, std::vector<answer>& answers) {
    for (std::size_t at = 0; at < answers.size(); ++at) {
      confine(answers[at], slice[at].wishes.by.get());
      if (is_draining_ || !polls_.park(slice[at], answers[at], steady_now()))
        outbox_.add(slice[at].from, std::move(answers[at]));
    }
    watch_journal();
    queries_.insert(queries_.begin(), std::move_iterator{slice.begin() + std::ssize(answers)},
                    std::move_iterator{slice.end()});
    run_queries();
    send_answers();
  }

  /// Any node may write to the journal, so only the ledger can tell that it has grown.
  void watch_journal() {
    if (polls_.size() == 0 || std::exchange(is_watching_journal_, true)) return;
    after(journal_check_interval, [this] {
      polls_.answer_overdue(steady_now());
      send_answers();
      is_watching_journal_ = false;
      watch_journal();
      if (std::exchange(is_reading_head_, true)) return;
      read([](ledger_reader& reader) { return reader.head(); },
           [this](const fallible<position>& head) {
             is_reading_head_ = false;
             if (!head) return;
             for (waiting_query& woken : polls_.wake(*head)) line_up(std::move(woken), steady_now());
             run_queries();
           });
    });
  }

  void stop_waiting() {
    polls_.answer_overdue(steady_time::max());
    surveys_.finish_all();
  }

  /// Refuses the queries that have waited too long for the reading thread, or for the ledger.
  void watch_queries() {
    if ((queries_.empty() && !slice_) || std::exchange(is_watching_, true)) return;
    after(query_check_interval, [this] {
      const steady_time now = steady_now();
      std::erase_if(queries_, [&](const waiting_query& each) {
        if (now < each.give_up_at) return false;
        outbox_.add(each.from, refusal(problem_code::busy, "the query did not get its turn in time"));
        return true;
      });
      for (std::size_t at = 0; slice_ && at < slice_->size(); ++at) {
        waiting_query& each = (*slice_)[at];
        if (now < each.give_up_at + options().limits.stall) continue;
        outbox_.add(std::exchange(each.from, {}),
                    refusal(problem_code::busy, "the ledger did not answer in time"));
      }
      outbox_.flush();
      is_watching_ = false;
      watch_queries();
    });
  }

  /// The desk finishes first, then what was sent elsewhere comes back, and only then does the node leave.
  void on_drain(drain& request) {
    is_draining_ = true;
    stop_waiting();
    peers().send(desk_on(peers().here()), drain{callback([this, done = request.done] {
                   drained_ = done;
                   send_answers();
                 })});
  }

  void send_answers() {
    outbox_.flush();
    if (drained_ && !slice_ && promises_.empty() && forwarder_.is_idle()) {
      peers().send(membership_on(peers().here()), drain{std::exchange(drained_, {})});
    }
  }

  admission rates_;
  outbox outbox_{peers()};
  forwarder forwarder_{peers(), outbox_, options()};
  bool is_watching_forwarded_ = false;
  cluster_view cluster_;
  std::uint64_t last_tag_ = 0;
  boost::unordered_flat_map<std::uint64_t, caf::typed_response_promise<answer>> promises_;

  std::deque<waiting_query> queries_;
  /// With the reading thread, which touches only the requests.
  std::shared_ptr<std::vector<waiting_query>> slice_;
  bool is_watching_ = false;

  long_polls polls_{outbox_};
  bool is_watching_journal_ = false;
  bool is_reading_head_ = false;
  surveys surveys_{peers(), outbox_};

  bool is_draining_ = false;
  /// Set once the desk has drained.
  std::function<void()> drained_;
};

}  // namespace

reception_actor spawn_reception(caf::actor_system& system, context_ptr shared) {
  return system.spawn<reception>(std::move(shared));
}

}  // namespace holdfast
