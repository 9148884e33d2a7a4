#include "simulator/world.hpp"

#include <boost/core/demangle.hpp>

#include "support/vocabulary.hpp"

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
  settings options;
  if (time.one_in(2)) options.buckets = {.split_rate = 4, .cool = 1s};
  if (time.one_in(3)) options.buckets.eager_skus = time.one_in(2) ? 0 : 1;
  if (time.one_in(4)) options.buckets.idle = 300ms;
  if (time.one_in(8)) options.limits.queue = 6;
  if (time.one_in(4)) options.limits.stall = 700ms;
  return options;
}

}  // namespace

// In two steps, since the order in which arguments draw their chances is the compiler's choice.
world::world(timeline& seeded, fault_counts& faults) : world(seeded, faults, random_settings(seeded)) {}

world::world(timeline& seeded, fault_counts& faults, settings options)
    : simulation(seeded, faults, std::move(options), 1 + seeded.below(nodes_max)), time(seeded) {}

const exchange& world::send(machine& to, command request, request_options wishes) {
  spdlog::debug("call {} goes to #{}: {}", calls_.size(), fmt::underlying(to.number()), describe(request));
  to.submit({calls_.size(), request, std::move(wishes)});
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

void world::on_commit() {
  try {
    shop.follow(database(), time.now);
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
