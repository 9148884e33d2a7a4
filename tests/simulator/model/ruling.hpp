#pragma once

#include <functional>
#include <span>
#include <tuple>

#include "simulator/model/path.hpp"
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

using stock_sums = std::map<std::pair<sku_name, warehouse_name>, units>;

/// What the contract leaves to a race. The model takes it from the ledger, and checks that it is allowed.
struct choices {
  /// Where a reservation took its units, pre-ordered ones included.
  stock_sums taken;
  /// All that it then had in each queue.
  stock_sums preordered;
  std::optional<instant> deadline;
  /// Tells whether a late payment found its units, and whether a buyer had to wait.
  hold_state state = hold_state::ordered;
};

/// By SKU, warehouse, source, target and when it happened.
using movement_sums = std::map<std::tuple<sku_name, warehouse_name, account, account, instant>, units>;

/// A change while the model makes it.
struct draft {
  /// The SKU and the warehouse are created if they are new.
  shelf& move(const sku_name& sku, const warehouse_name& warehouse, account source, account target,
              units quantity, const std::optional<instant>& happened_at = {});

  /// Goods come into a stock, or leave it if `delta` is negative, unless its last count saw that.
  void move_goods(const sku_name& sku, const warehouse_name& warehouse, units delta,
                  const std::optional<instant>& happened_at);

  /// Changes `on_hand` for whatever reason.
  shelf& add_on_hand(const sku_name& sku, const warehouse_name& warehouse, units delta,
                     const std::optional<instant>& happened_at = {});

  /// Frees held units of the line that are not in the queue. It leaves the line as it is.
  void free_units(const booking& hold, const booking_line& line, units quantity,
                  const std::optional<instant>& happened_at = {});

  /// Its lines catch up with the queues.
  void store(booking hold);

  void note_if(bool is_taken, path taken) { paths.at(static_cast<std::size_t>(taken)) |= is_taken ? 1 : 0; }

  shop after;
  /// The commit's time.
  instant now;
  choices chosen;
  /// The shop before each of the commit's changes, up to this one.
  std::span<const shop* const> commit_so_far;
  /// Nothing is dated before this.
  std::optional<instant> closed_before;
  movement_sums moved;
  path_counts paths{};
};

/// How much of one SKU a request wants, and how much of that it could have.
struct supply {
  units requested = 0;
  bounds obtainable;
};

/// Everything that the contract allows a command to do. It may allow several things, since it does not rank
/// refusals, and since clocks and quotas are known only roughly.
struct ruling {
  /// Rules out any success.
  void refuse(problem_code code) {
    refusals.push_back(code);
    may_change_nothing = false;
    change = nullptr;
  }

  std::vector<problem_code> refusals;
  /// With `sold_out`. Empty if the contract does not say what is then listed as short.
  std::map<sku_name, supply> supplies;
  /// Whether it may succeed with the shop as it is, as a repeat does.
  bool may_change_nothing = false;
  /// Empty if it must not change anything. Throws `broken_promise` at a choice that is not allowed.
  std::function<void(draft&)> change;
};

[[nodiscard]] inline ruling refused_as(problem_code code) {
  return {.refusals = {code}};
}

[[nodiscard]] inline ruling refused_as(problem_code code, problem_code or_else) {
  return {.refusals = {code, or_else}};
}

[[nodiscard]] inline ruling no_change() {
  return {.may_change_nothing = true};
}

[[nodiscard]] inline ruling changing(std::function<void(draft&)> change) {
  return {.change = std::move(change)};
}

}  // namespace holdfast::testing::model
