#include "simulator/model/offers.hpp"
#include "simulator/model/rules.hpp"
#include "simulator/model/sales.hpp"
#include "simulator/promise.hpp"

namespace holdfast::testing::model {
namespace {

void join_wait_list(const situation& at, draft& change, booking waiter) {
  waiter.state = hold_state::waiting;
  set_deadline(at, change, waiter, *waiter.terms->wait);
  charge_allowances(change.after, waiter, waiter.awaited_sku(), waiter.awaited_units());
  change.after.products.at(waiter.awaited_sku()).waiters.push_back(waiter.id);
  change.store(std::move(waiter));
}

void check_turn(const draft& change, const booking& waiter) {
  const sku_name& sku = waiter.awaited_sku();
  const std::vector<offers> rounds = possible_offers(change.after, sku, change.now);
  promise(
      std::ranges::any_of(rounds, [&](const offers& round) { return round.offered.contains(waiter.id); }),
      "out of turn: {} was filled with units that were not there for it, or that an older waiter could use",
      waiter.id);
  const auto was_taken = [&](const offers& round) {
    if (!round.offered.contains(waiter.id)) return false;
    stock_sums offered;
    for (const auto& [warehouse, quantity] : round.offered.at(waiter.id))
      offered[{sku, warehouse}] = quantity;
    return offered == change.chosen.taken;
  };
  promise(std::ranges::any_of(rounds, was_taken), "wrong allocation: {} took other units than it was offered",
          waiter.id);
}

}  // namespace

ruling with_wait_list(const situation& at, const booking& fresh, ruling verdict) {
  if (!fresh.kits.empty()) return refused_as(problem_code::invalid);
  const bool may_be_short = std::erase(verdict.refusals, problem_code::sold_out) > 0;
  if (!may_be_short || !verdict.refusals.empty()) return verdict;
  verdict.change = [&at, fresh, take = std::move(verdict.change)](draft& change) {
    change.chosen.state == hold_state::waiting ? join_wait_list(at, change, fresh) : take(change);
  };
  return verdict;
}

void leave_wait_list(draft& change, booking& waiter) {
  std::erase(change.after.products.at(waiter.awaited_sku()).waiters, waiter.id);
  charge_allowances(change.after, waiter, waiter.awaited_sku(), -waiter.awaited_units());
}

void fill(draft& change, booking waiter) {
  promise(waiter.state == hold_state::waiting, "twice: {} was filled, but was not waiting", waiter.id);
  check_turn(change, waiter);
  change.note_if(change.after.place_of(waiter) > 1, path::waiter_passed_over);
  std::erase(change.after.products.at(waiter.awaited_sku()).waiters, waiter.id);
  waiter.state = waiter.terms->state;
  waiter.expires_at = change.now + ttl_in(waiter.state, waiter.terms->ttl);
  for (const auto& [where, quantity] : change.chosen.taken) {
    change.move(where.first, where.second, account::free, waiter.held_in(), quantity)
        .allow_for_grant(waiter.channel, quantity, change.now);
    waiter.lines.push_back({where.first, where.second, quantity, quantity});
  }
  change.store(std::move(waiter));
}

}  // namespace holdfast::testing::model
