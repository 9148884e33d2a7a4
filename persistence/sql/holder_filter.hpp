#pragma once

#include <optional>
#include <set>

#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/persistence/sql/indexed_journal.hpp"

namespace holdfast::sql {

/// Picks out, from a SKU's movements in reverse, the reservations that hold units of it. Only one whose later
/// movements leave it with more than it had is looked up, so ended ones cost little.
class holder_filter {
public:
  explicit holder_filter(const indexed_journal& history) : history_(history) {}

  std::optional<reservation> holder_at(const journal_entry& row, bool may_pick = true) {
    const auto held = [&](account where) {
      return where == account::free || where == account::outside ? 0 : row.quantity;
    };
    if (row.reservation.empty()) return std::nullopt;
    const reservation_id id{row.reservation};
    const units gained = gains_[id] += held(row.target) - held(row.source);
    if (gained == 0) gains_.erase(id);
    if (!may_pick || gained <= 0 || row.source != account::free || !seen_.insert(id).second)
      return std::nullopt;
    const record_key key = id;
    record stored = std::move(history_.find({&key, 1}).front().subject);
    auto* hold = std::get_if<reservation>(&stored);
    return hold != nullptr && hold->held_of(row.sku) > 0 ? std::optional{std::move(*hold)} : std::nullopt;
  }

  [[nodiscard]] std::size_t look_ups() const { return seen_.size(); }

private:
  const indexed_journal& history_;
  boost::unordered_flat_map<reservation_id, units> gains_;
  std::set<reservation_id> seen_;
};

}  // namespace holdfast::sql
