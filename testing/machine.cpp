#include "holdfast/testing/machine.hpp"

#include <boost/container/small_vector.hpp>

#include "holdfast/actors/spawn.hpp"

namespace holdfast::testing {
namespace {

/// So few that a short wait-list is loaded in parts too.
constexpr std::size_t waiters_per_load = 2;

}  // namespace

machine::machine(const surroundings& around, settings options)
    : around_(around),

      roster_(for_beating_, *clock_, options.peers.lease()),
      number_(roster_.join(options.node, options.node, false)),
      wire_(around.net, number_, options.peers.silence) {
  wire_.events = peers_.get();
  peers_->lets_through = std::bind_front(&machine::lets_through, this);
  member self{number_, options.node, options.node};
  handle_ = start_actors(actors_.system, std::make_shared<context>(context{std::move(options),
                                                                           std::move(self),
                                                                           clock_,
                                                                           peers_,
                                                                           {books_, writing_},
                                                                           {finder_, looking_up_},
                                                                           {finder_, searching_},
                                                                           {reader_, searching_},
                                                                           {upkeep_, keeping_up_},
                                                                           {roster_, beating_},
                                                                           {},
                                                                           std::make_shared<gauges>(),
                                                                           waiters_per_load}));
  sink_ = spawn_sink(actors_.system, [this](answer_batch& batch) {
    if (!peers_->is_closed()) std::ranges::for_each(batch.items, around_.on_answer);
  });
}

void machine::for_each_queue(const auto& visit) {
  for (task_queue* thread :
       {writing_.get(), looking_up_.get(), searching_.get(), keeping_up_.get(), beating_.get()})
    visit(*thread);
  for (auto& entry : wire_.incoming()) visit(entry.second);
}

machine::~machine() {
  peers_->close();
  caf::anon_send_exit(sink_, caf::exit_reason::user_shutdown);
  actors_.scheduler.run();
  for_each_queue([](task_queue& each) { each.clear(); });
}

flaky_connection machine::connect() {
  return {around_.database, around_.time, around_.replica,
          [this](std::optional<fault> strikes) { on_commit(strikes); }};
}

void machine::on_commit(std::optional<fault> strikes) {
  around_.on_commit();
  if (!strikes) return;
  around_.faults.note(*strikes, number_);
  if (strikes == fault::crash_after_commit) has_ended = true;
  if (strikes == fault::freeze_after_commit) freeze(around_.time.up_to(3s));
}

void machine::submit(tagged_command item) {
  submit_together({std::move(item)});
}

void machine::submit_together(std::vector<tagged_command> items) {
  caf::anon_send(handle_, submission{sink_, std::move(items)});
}

void machine::catch_up() {
  const instant now = around_.time.now;
  if (now >= frozen_until_ && now > caught_up_to_)
    actors_.scheduler.advance_time(now - std::exchange(caught_up_to_, now));
}

instant machine::next_due() {
  instant due = actors_.scheduler.has_job() ? around_.time.now : instant::max();
  if (const auto& clock = actors_.scheduler.clock(); clock.has_pending_timeout()) {
    due = std::min(due,
                   caught_up_to_ + std::chrono::ceil<millis>(clock.schedule().begin()->first - clock.now()));
  }
  for_each_queue([&](const task_queue& each) { due = std::min(due, each.next_due()); });
  return std::max(due, frozen_until_);
}

void machine::step() {
  // A timer that was set for no time at all.
  actors_.scheduler.advance_time(0ms);
  boost::container::small_vector<task_queue*, 16> due;
  for_each_queue([&](task_queue& each) {
    if (each.next_due() <= around_.time.now) due.push_back(&each);
  });
  const std::size_t choice = around_.time.below(std::ssize(due) + std::ssize(actors_.scheduler.jobs));
  choice < due.size() ? due[choice]->run_one() : actors_.run_actor(choice - due.size());
}

void machine::shut_down() {
  if (std::exchange(is_stopping_, true)) return;
  peers_->send(router_on(number_), drain{[this] { has_ended = true; }});
}

bool machine::lets_through(caf::message& content, node_number sender) {
  around_.on_message(content);
  if (!next_verdict_ || !content.match_elements<verdicts>() ||
      content.get_as<verdicts>(0).status != commit_status::durable) {
    return true;
  }
  if (next_verdict_ == fault::reply_lost && sender == number_) return true;
  around_.faults.note(*next_verdict_, number_);
  has_ended = next_verdict_ == fault::crash_after_commit;
  if (!has_ended) wire_.cut(sender);
  next_verdict_.reset();
  return false;
}

void machine::disarm() {
  next_verdict_.reset();
  for_writing_.next_commit = for_beating_.next_commit = std::nullopt;
}

void machine::lose_ledger(millis duration) {
  const bool loses_all = around_.time.one_in(2);
  for (flaky_connection* each : {&for_writing_, &for_reading_, &for_upkeep_, &for_beating_}) {
    if (loses_all || around_.time.one_in(2)) each->break_until(around_.time.now + duration);
  }
}

std::optional<any_address> machine::any_bucket() {
  std::vector<any_address> buckets;
  for (std::uint64_t actor = peers_->fresh_number(); actor >= first_bucket; --actor) {
    if (peers_->actors().actor_at(actor)) buckets.push_back({number_, actor});
  }
  return buckets.empty() ? std::nullopt : std::optional{around_.time.any_of(buckets)};
}

bool machine::kill_actor() {
  const std::array<std::optional<any_address>, 3> victims{any_bucket(), quota_manager_on(number_),
                                                          indexer_on(number_)};
  const std::optional<any_address> victim = around_.time.any_of(victims);
  if (victim) caf::anon_send_exit(peers_->actors().actor_at(victim->actor), caf::exit_reason::kill);
  return victim.has_value();
}

bool machine::invent_units() {
  const std::optional<any_address> bucket = any_bucket();
  return bucket && peers_->send(bucket_at(*bucket), restock{{{0, 1 + around_.time.below(20)}}, true});
}

}  // namespace holdfast::testing
