#pragma once

#include <functional>
#include <span>
#include <tuple>

#include "simulator/model/shop.hpp"

namespace holdfast::testing::model {

/// What the clocks of the nodes may have shown while a request was under way.
struct time_span {
  instant earliest;
  instant latest;

  [[nodiscard]] bool contains(instant time) const { return earliest <= time && time <= latest; }
};

/// The circumstances in which a command is ruled on.
struct situation {
  const shop& before;
  /// For quotas, sales and counts.
  instant now;
  /// For deadlines, which a coordinator sets and judges before the commit.
  time_span under_way;
  /// The channel that the caller's key is tied to.
  std::optional<channel_name> scope;
};

/// What the contract leaves to a race. The model takes it from the ledger, and checks that it is allowed.
struct choices {
  /// Where a reservation took its units.
  std::map<std::pair<sku_name, warehouse_name>, units> taken;
  std::optional<instant> deadline;
  bool is_refund_due = false;
};

using movement_sums = std::map<std::tuple<sku_name, warehouse_name, account, account>, units>;

/// A change while the model makes it.
struct draft {
  /// The SKU and the warehouse are created if they are new.
  shelf& move(const sku_name& sku, const warehouse_name& warehouse, account source, account target,
              units quantity) {
    shelf& local = after.products[sku].shelves[warehouse];
    local.move(source, target, quantity);
    if (quantity > 0) moved[{sku, warehouse, source, target}] += quantity;
    return local;
  }

  void store(booking hold) {
    auto& place = after.reservations[hold.id];
    place = std::make_shared<const booking>(std::move(hold));
  }

  shop after;
  choices chosen;
  /// The shop before each of the commit's changes, up to this one.
  std::span<const shop* const> commit_so_far;
  movement_sums moved;
};

/// How much of one SKU a request wants, and how much of that it could have.
struct supply {
  units requested = 0;
  bounds obtainable;
};

/// Everything that the contract allows a command to do. It may allow several things, since it does not rank
/// refusals, and since clocks and quotas are known only roughly.
struct ruling {
  std::vector<problem_code> refusals;
  /// With `sold_out`.
  std::map<sku_name, supply> supplies;
  /// Whether it may succeed with the shop as it is, as a repeat does.
  bool may_change_nothing = false;
  /// Empty if it must not change anything. Throws `broken_promise` at a choice that is not allowed.
  std::function<void(draft&)> change;
};

[[nodiscard]] inline ruling refused_as(problem_code code) {
  return {.refusals = {code}};
}

[[nodiscard]] inline ruling no_change() {
  return {.may_change_nothing = true};
}

[[nodiscard]] inline ruling changing(std::function<void(draft&)> change) {
  return {.change = std::move(change)};
}

}  // namespace holdfast::testing::model
