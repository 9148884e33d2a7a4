#include "simulator/world.hpp"

#include "holdfast/domain/journal/keys.hpp"
#include "simulator/promise.hpp"
#include "simulator/trace.hpp"
#include "support/vocabulary.hpp"

namespace holdfast::testing {
namespace {

constexpr std::int64_t nodes_max = 5;
constexpr std::int64_t steps_max = 3'000'000;

/// Small enough that SKUs split, merge and leave memory, and queues fill, within seconds.
settings random_settings(timeline& time) {
  settings options;
  if (time.one_in(2)) options.buckets = {.split_rate = 4, .cool = 1s};
  if (time.one_in(3)) options.buckets.eager_skus = time.one_in(2) ? 0 : 1;
  if (time.one_in(4)) options.buckets.idle = 300ms;
  if (time.one_in(4)) options.buckets.resident_skus = 1;
  if (time.one_in(3)) options.limits.open_orders_mb = 0;
  if (time.one_in(8)) options.limits.queue = 6;
  if (time.one_in(4)) options.limits.stall = 700ms;
  return options;
}

}  // namespace

// In two steps, since the order in which arguments draw their chances is the compiler's choice.
world::world(timeline& seeded, fault_counts& faults, const planted_bug& bug)
    : world(seeded, faults, bug, random_settings(seeded)) {}

world::world(timeline& seeded, fault_counts& faults, planted_bug bug, settings options)
    : simulation(seeded, faults, std::move(options), 1 + seeded.below(nodes_max)),
      time(seeded),
      bug_(std::move(bug)) {}

const exchange& world::send(machine& to, command request) {
  send_together(to, {{std::move(request)}});
  return calls_.back();
}

void world::send_together(machine& to, const std::vector<request_with_options>& requests) {
  const std::size_t first = calls_.size();
  std::vector<tagged_command> items;
  for (const request_with_options& each : requests) {
    const std::size_t call = calls_.size();
    trace_request(call, to.number(), call > first, each);
    referee.on_request(call, first, each.request, each.wishes);
    calls_.push_back({.sent = each, .node = to.number(), .sent_at = time.now});
    items.push_back({call, each.request, each.wishes});
  }
  if (bug_.alter_submission) bug_.alter_submission(items);
  to.submit_together(std::move(items));
}

const answer& world::insist(const command& request) {
  for (const instant give_up_at = time.now + 5s; time.now < give_up_at; run_for(100ms)) {
    const std::vector<machine*> nodes = running();
    const exchange& call = send(*time.any_of(nodes), request);
    run_until([&] { return call.reply.has_value(); }, 10s);
    if (call.is_settled()) return call.reply.value();
  }
  throw broken_promise{
      fmt::format("stuck: with no fault left, call {} still has no clear answer", calls_.size() - 1)};
}

void world::on_answer(tagged_answer& answered) {
  if (bug_.alter_answer) bug_.alter_answer(answered.reply);
  trace_answer(answered.tag, answered.reply);
  keep_first_failure([&] {
    exchange& call = calls_.at(answered.tag);
    promise(!call.reply, "twice: call {} was answered again", answered.tag);
    call.reply = std::move(answered.reply);
    call.answered_at = time.now;
    // A node that cannot reach the writer reads all that is stored. Only events wait to be confirmed.
    const command& request = call.sent.request;
    const auto* counts = std::get_if<count_batch>(&request);
    const bool is_query = counts != nullptr ? counts->is_dry_run : !key_digest_of(request);
    const bool may_show_unconfirmed =
        is_query && !is_any_of<list_events>(request) && replica().was_away_since(call.sent_at);
    if (bug_.hides_answers) return;
    referee.on_answer(answered.tag, may_show_unconfirmed ? problem{problem_code::busy} : *call.reply);
  });
}

void world::on_commit() {
  keep_first_failure([&] {
    if (bug_.alter_ledger) bug_.alter_ledger(database());
    observed_commit commit = feed.next();
    if (bug_.alter_commit) bug_.alter_commit(commit);
    trace_commit(commit);
    referee.on_commit(commit);
  });
}

void world::on_message(caf::message& content) {
  if (bug_.alter_message) bug_.alter_message(content);
}

/// The checks run inside the product's code, which must not see their exceptions.
void world::keep_first_failure(const std::function<void()>& check) {
  try {
    if (!broken_) check();
  } catch (const std::exception&) {
    broken_ = std::current_exception();
  }
}

void world::after_step() {
  if (broken_) std::rethrow_exception(broken_);
  promise(++steps_ < steps_max, "stuck: the actors never come to rest");
}

void world::on_gone(std::size_t slot) {
  time.after(time.up_to(time.one_in(2) ? 50ms : 3s), [this, slot] { start(slot); });
}

}  // namespace holdfast::testing
