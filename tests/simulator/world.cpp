#include "simulator/world.hpp"

#include <boost/container/static_vector.hpp>
#include <boost/core/demangle.hpp>

#include "holdfast/persistence/sql/schema.hpp"

namespace holdfast::testing {
namespace {

constexpr std::int64_t nodes_max = 5;
constexpr std::int64_t steps_max = 3'000'000;

std::string describe(const command& request) {
  return std::visit(
      [](const auto& held) {
        std::string text = boost::core::demangle(typeid(held).name());
        if constexpr (requires { held.id; }) text += " " + held.id.text();
        return text;
      },
      request);
}

/// Small enough that SKUs split, merge and leave memory, and queues fill, within seconds.
settings random_settings(timeline& time) {
  settings options{.cluster = endpoint{}};
  if (time.one_in(2)) options.buckets = {.split_rate = 4, .cool = 1s};
  if (time.one_in(4)) options.buckets.idle = 300ms;
  if (time.one_in(8)) options.limits.queue = 6;
  if (time.one_in(4)) options.limits.stall = 700ms;
  return options;
}

}  // namespace

world::world(std::uint64_t seed, fault_counts& faults)
    : time(seed),
      around_{time,
              network_,
              database_,
              faults,
              [this] { follow_ledger(); },
              [this](tagged_answer& each) { on_answer(each); }},
      options_(random_settings(time)),
      machines_(1 + time.below(nodes_max)) {
  sql::migrate(database_);
}

void world::start(std::size_t slot) {
  if (machines_.at(slot)) return;
  options_.node = std::string(1, static_cast<char>('a' + slot));
  machines_[slot] = std::make_unique<machine>(around_, options_);
  spdlog::info("the node {} starts as #{}", options_.node, fmt::underlying(machines_[slot]->number()));
}

std::vector<machine*> world::running() {
  std::vector<machine*> found;
  for (const auto& each : machines_) {
    if (each) found.push_back(each.get());
  }
  return found;
}

void world::cut_power(machine& victim) {
  const auto found = std::ranges::find(machines_, &victim, &std::unique_ptr<machine>::get);
  spdlog::info("#{} is gone", fmt::underlying(victim.number()));
  found->reset();
  time.after(time.up_to(time.one_in(2) ? 50ms : 3s),
             [this, slot = found - machines_.begin()] { start(slot); });
}

const exchange& world::send(machine& to, command request, manner wishes) {
  spdlog::debug("call {} goes to #{}: {}", calls_.size(), fmt::underlying(to.number()), describe(request));
  to.submit({calls_.size(), request, wishes});
  return calls_.emplace_back(exchange{std::move(request), to.number(), shop.present()});
}

void world::on_answer(tagged_answer& answered) {
  const auto* refused = std::get_if<problem>(&answered.reply);
  spdlog::debug("call {} is answered: {} {}", answered.tag, outcome(answered.reply),
                refused != nullptr ? refused->detail : "");
  try {
    exchange& call = calls_.at(answered.tag);
    promise(!call.reply, "twice: call {} was answered again", answered.tag);
    call.reply = std::move(answered.reply);
    call.answered = shop.present();
    check_answer(shop, call);
  } catch (const std::exception&) {
    broken_ = std::current_exception();
  }
}

void world::follow_ledger() {
  try {
    shop.follow(database_, time.now);
  } catch (const std::exception&) {
    broken_ = std::current_exception();
  }
}

bool world::run_until(const std::function<bool()>& is_done, millis patience) {
  for (const instant end = time.now + patience; !is_done(); step(end)) {
    if (time.now >= end) return false;
  }
  return true;
}

/// Log lines then show the virtual time, and the node that wrote them.
void world::label_trace(const machine* running) const {
  if (!spdlog::should_log(spdlog::level::debug)) return;
  spdlog::set_pattern(
      fmt::format("{:>6} ms {:>3}  %v", (time.now - opening_time).count(),
                  running != nullptr ? fmt::format("#{}", fmt::underlying(running->number())) : ""));
}

void world::step(instant end) {
  promise(++steps_ < steps_max, "stuck: the actors never come to rest");
  instant next = std::min(end, time.next_due());
  // Null stands for the agenda.
  boost::container::static_vector<machine*, nodes_max + 1> due;
  if (time.next_due() <= time.now) due.push_back(nullptr);
  for (const auto& each : machines_) {
    if (!each) continue;
    each->catch_up();
    const instant own = each->next_due();
    if (own <= time.now) due.push_back(each.get());
    next = std::min(next, own);
  }

  // Work takes time too, so timers ring in the middle of it.
  if (due.empty() || time.one_in(100)) {
    time.now = std::max(next, time.now + 1ms);
  } else if (machine* chosen = time.any_of(due); chosen == nullptr) {
    label_trace(nullptr);
    time.run_one();
  } else {
    label_trace(chosen);
    chosen->step();
    if (broken_) std::rethrow_exception(broken_);
    if (!chosen->has_ended) return;
    chosen->plug().close_all();
    cut_power(*chosen);
  }
}

}  // namespace holdfast::testing
