#include "holdfast/persistence/sql/shortfalls.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "holdfast/persistence/sql/holder_filter.hpp"

namespace holdfast::sql {
namespace {

/// In pages of the journal, and in reservations.
constexpr std::int64_t shortfall_budget = 16'384;

/// Who still waits in one stock's queue. A reservation's record learns only later that it has been served.
class waiting_units {
public:
  /// `newest` is the end of a queue in which `queued` units wait, newest first.
  waiting_units(units queued, const std::vector<queue_place>& newest) : unplaced_(queued) {
    for (const queue_place& place : newest) {
      const units waiting = std::min(place.quantity, unplaced_);
      by_reservation_[place.reservation] += waiting;
      unplaced_ -= waiting;
    }
  }

  /// Of a queue that was too long to read, the unread units are taken to be where the record has them.
  [[nodiscard]] units of(const reservation& hold, const reservation_line& line) const {
    const auto found = by_reservation_.find(hold.id);
    return std::min(line.preordered, unplaced_ + (found != by_reservation_.end() ? found->second : 0));
  }

private:
  std::map<reservation_id, units> by_reservation_;
  units unplaced_;
};

/// The holds whose units are missing from one shelf, as they are found, newest first.
class shortfall_cover {
public:
  shortfall_cover(const warehouse_stock& local, const std::vector<queue_place>& newest_preorders)
      : missing_(local.missing()),
        waiting_(local.queued, newest_preorders),
        states_{{{local.level.cart}, {local.level.ordered}, {local.level.paid}}} {}

  [[nodiscard]] bool is_covered() const {
    units rest = missing_;
    for (const holds_in_state& each : states_) {
      rest -= each.on_shelf;
      if (rest <= 0 || each.unseen > 0) break;
    }
    return rest <= 0;
  }

  void offer(const reservation& hold, const reservation_line& line) {
    holds_in_state& own = states_.at(static_cast<std::size_t>(hold.state));
    own.unseen -= line.held;
    const units on_shelf = line.held - waiting_.of(hold, line);
    if (own.on_shelf >= missing_ || on_shelf == 0) return;
    own.on_shelf += on_shelf;
    own.found.emplace_back(hold.id, on_shelf);
  }

  [[nodiscard]] std::vector<reservation_id> at_risk() const {
    std::vector<reservation_id> ids;
    units rest = missing_;
    for (const holds_in_state& each : states_) {
      for (auto next = each.found.begin(); next != each.found.end() && rest > 0; rest -= next++->second)
        ids.push_back(next->first);
      rest -= std::max<units>(each.unseen, 0);
    }
    return ids;
  }

private:
  struct holds_in_state {
    units unseen = 0;
    units on_shelf = 0;
    std::vector<std::pair<reservation_id, units>> found;
  };

  units missing_;
  waiting_units waiting_;
  /// In the order of `hold_state`.
  std::array<holds_in_state, 3> states_;
};

/// Adds the newest pre-orders, as far as the deliveries do not cover the queue.
void add_uncovered_preorders(const indexed_journal& history, stock_reader& stocks,
                             const warehouse_stock& local, shortfall_report& report) {
  units rest = local.queued - local.backordered();
  if (rest == 0) return;
  std::set<reservation_id> named{report.at_risk.begin(), report.at_risk.end()};
  for (const queue_place& place : stocks.newest_preorders(history.source(), report.sku, local.warehouse,
                                                          std::min(rest, shortfall_budget))) {
    if (rest <= 0) break;
    rest -= place.quantity;
    if (named.insert(place.reservation).second) report.at_risk.push_back(place.reservation);
  }
  report.is_complete = report.is_complete && rest <= 0;
}

/// One walk through the SKU's history serves all of its warehouses.
void find_at_risk(const indexed_journal& history, stock_reader& stocks, const sku_stock& stock,
                  std::int64_t& budget, std::vector<shortfall_report>& reports) {
  std::map<warehouse_name, shortfall_cover> covers;
  for (const warehouse_stock& local : stock.warehouses) {
    if (local.shortfall() == 0) continue;
    std::vector<queue_place> newest;
    if (local.missing() > 0 && local.queued > 0) {
      newest = stocks.newest_preorders(history.source(), stock.sku, local.warehouse,
                                       std::min(local.queued, shortfall_budget));
    }
    covers.try_emplace(local.warehouse, local, newest);
  }
  auto uncovered = std::ranges::count_if(covers, [](const auto& each) { return !each.second.is_covered(); });
  holder_filter filter{history};
  const auto visit = [&](const journal_page& /*page*/, const journal_entry& row) {
    // An order that has grown is as old as its first units.
    const bool is_growth =
        row.why == cause::edit && row.source == account::free &&
        history.movements({stock.sku, reservation_id{row.reservation}, {}, 1}).items.at(0).entry != row.at;
    const std::optional<reservation> hold = filter.holder_at(row, !is_growth);
    if (!hold) return true;
    --budget;
    for (const reservation_line& line : hold->lines) {
      const auto cover = line.sku == stock.sku && line.held > 0 ? covers.find(line.warehouse) : covers.end();
      if (cover == covers.end() || cover->second.is_covered()) continue;
      cover->second.offer(*hold, line);
      uncovered -= cover->second.is_covered() ? 1 : 0;
    }
    return uncovered > 0;
  };
  if (uncovered > 0) history.walk_back(stock.sku, 0, budget, visit);
  for (const auto& [warehouse, cover] : covers) {
    const warehouse_stock& local = *stock.find(warehouse);
    reports.push_back({stock.sku, warehouse, local.shortfall(), cover.at_risk(), cover.is_covered()});
    add_uncovered_preorders(history, stocks, local, reports.back());
  }
}

}  // namespace

shortfall_page find_shortfalls(const indexed_journal& history, stock_reader& stocks,
                               const list_shortfalls& query) {
  shortfall_page page;
  if (query.sku) {
    std::int64_t budget = shortfall_budget;
    for (const sku_stock& stock : stocks.read(history.source(), {&*query.sku, 1}).found)
      find_at_risk(history, stocks, stock, budget, page.items);
    return page;
  }
  std::int64_t spent = 0;
  for (sku_name after = query.after.value_or("");;) {
    const std::vector<sku_name> skus = stocks.short_skus_after(history.source(), after, query.limit + 1);
    if (skus.empty()) return page;
    after = skus.back();
    for (const sku_stock& stock : stocks.read(history.source(), skus).found) {
      if (std::ranges::none_of(stock.warehouses, &warehouse_stock::shortfall)) continue;
      if (page.items.size() >= query.limit || spent >= shortfall_budget) {
        page.next = page.items.back().sku;
        return page;
      }
      std::int64_t budget = shortfall_budget;
      find_at_risk(history, stocks, stock, budget, page.items);
      spent += shortfall_budget - budget;
    }
  }
}

}  // namespace holdfast::sql
