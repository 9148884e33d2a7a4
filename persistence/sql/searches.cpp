#include "holdfast/persistence/sql/searches.hpp"

#include <map>
#include <set>

#include "holdfast/domain/commands/weight.hpp"

namespace holdfast::sql {
namespace {

constexpr std::size_t candidates_per_page_max = 4'096;
constexpr position entries_per_page_max = 65'536;
constexpr std::int64_t page_weight_max = 16'384;
// In pages of the journal.
constexpr std::int64_t holder_budget = 1'024;
constexpr std::int64_t shortfall_budget = 16'384;

/// Entries that may be where a reservation of the search begins.
struct candidates {
  std::vector<position> entries;
  std::vector<record_key> ids;
  std::optional<bookmark> next;
};

candidates find_candidates(const indexed_journal& history, const list_reservations& query) {
  candidates found;
  if (query.customer) {
    const std::vector<position> entries =
        history.positions(digest_of(*query.customer), query.after.entry, candidates_per_page_max);
    history.source().for_pages_at(entries, [&](const journal_page& page, position entry) {
      found.entries.push_back(entry);
      found.ids.emplace_back(reservation_id{page.at(entry).reservation});
      return true;
    });
  } else if (query.sku) {
    movement_page rows = history.movements({query.sku, {}, query.after, candidates_per_page_max});
    found.next = rows.next;
    for (movement& row : rows.items) {
      if (!row.reservation || row.source != account::free) continue;
      found.entries.push_back(row.entry);
      found.ids.emplace_back(std::move(*row.reservation));
    }
  } else {
    history.source().for_each_page(query.after.entry, [&](const journal_page& page) {
      for (const journal_entry& entry : page.entries()) {
        if (entry.at <= query.after.entry || entry.record.empty() || entry.reservation.empty() ||
            !is_first_cause(entry.why)) {
          continue;
        }
        found.entries.push_back(entry.at);
        found.ids.emplace_back(reservation_id{entry.reservation});
        if (found.entries.size() == candidates_per_page_max) return false;
      }
      if (page.last() - query.after.entry >= entries_per_page_max && page.last() < history.source().end())
        found.next = bookmark{page.last()};
      return !found.next;
    });
  }
  if (found.entries.size() == candidates_per_page_max) found.next = bookmark{found.entries.back()};
  return found;
}

bool is_match(const indexed_journal& history, const list_reservations& query, const reservation& hold,
              position entry) {
  if (query.customer && hold.customer != query.customer) return false;
  if (!query.states.empty() && std::ranges::count(query.states, hold.state) == 0) return false;
  if (!query.sku) return true;
  if (std::ranges::count(hold.lines, *query.sku, &reservation_line::sku) == 0) return false;
  // It may have taken units of the SKU many times, and is listed at the first.
  return query.customer || history.movements({query.sku, hold.id, {}, 1}).items.at(0).entry == entry;
}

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
    auto hold = std::get<reservation>(std::move(history_.find({&key, 1}).front().subject));
    return hold.held_of(row.sku) > 0 ? std::optional{std::move(hold)} : std::nullopt;
  }

  [[nodiscard]] std::size_t look_ups() const { return seen_.size(); }

private:
  const indexed_journal& history_;
  boost::unordered_flat_map<reservation_id, units> gains_;
  std::set<reservation_id> seen_;
};

/// The holds that one stock's shortfall puts at risk, as they are found, newest first.
class shortfall_cover {
public:
  explicit shortfall_cover(const warehouse_stock& local)
      : missing_(local.shortfall()), needed_{local.level.cart, local.level.ordered, local.level.paid} {
    for (units rest = missing_; units & each : needed_) rest -= each = std::min(each, rest);
  }

  [[nodiscard]] bool is_covered() const { return std::ranges::max(needed_) <= 0; }

  void offer(const reservation& hold, units held) {
    const auto rank = static_cast<std::size_t>(hold.state);
    if (needed_.at(rank) <= 0) return;
    needed_.at(rank) -= held;
    found_.at(rank).push_back(hold.id);
  }

  [[nodiscard]] shortfall_report report(const sku_name& sku, const warehouse_name& warehouse) const {
    shortfall_report made{sku, warehouse, missing_, {}, is_covered()};
    for (const auto& ids : found_) made.at_risk.insert(made.at_risk.end(), ids.begin(), ids.end());
    return made;
  }

private:
  units missing_;
  // In the order of `hold_state`.
  std::array<units, 3> needed_;
  std::array<std::vector<reservation_id>, 3> found_;
};

/// One walk through the SKU's history serves all of its warehouses.
void find_at_risk(const indexed_journal& history, const sku_stock& stock, std::int64_t& budget,
                  std::vector<shortfall_report>& reports) {
  std::map<warehouse_name, shortfall_cover> covers;
  for (const warehouse_stock& local : stock.warehouses) {
    if (local.shortfall() > 0) covers.emplace(local.warehouse, local);
  }
  std::size_t uncovered = covers.size();
  holder_filter filter{history};
  history.walk_back(stock.sku, 0, budget, [&](const journal_page& /*page*/, const journal_entry& row) {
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
      cover->second.offer(*hold, line.held);
      uncovered -= cover->second.is_covered() ? 1 : 0;
    }
    return uncovered > 0;
  });
  for (const auto& [warehouse, cover] : covers) reports.push_back(cover.report(stock.sku, warehouse));
}

}  // namespace

reservation_page search_reservations(const indexed_journal& history, const list_reservations& query) {
  const candidates all = find_candidates(history, query);
  reservation_page page{.next = all.next};
  std::vector<stored_record> records;
  std::int64_t weight = 0;
  for (std::size_t at = 0; at < all.ids.size(); ++at) {
    if (at % records_per_read_max == 0) {
      records =
          history.find(std::span{all.ids}.subspan(at, std::min(all.ids.size() - at, records_per_read_max)));
    }
    record& stored = records[at % records_per_read_max].subject;
    auto* hold = std::get_if<reservation>(&stored);
    const bool is_wanted = hold != nullptr && is_match(history, query, *hold, all.entries[at]);
    if (weight >= page_weight_max || (is_wanted && page.items.size() == query.limit)) {
      page.next = bookmark{all.entries[at - 1]};
      break;
    }
    weight += weight_of(stored);
    if (is_wanted) page.items.push_back(std::move(*hold));
  }
  return page;
}

reservation_page find_holders(const indexed_journal& history, stock_reader& stocks,
                              const list_holders& query) {
  units unexplained = 0;
  for (const sku_stock& stock : stocks.read(history.source(), {&query.sku, 1}).found) {
    for (const warehouse_stock& local : stock.warehouses) unexplained += local.level.held();
  }
  reservation_page page;
  holder_filter filter{history};
  std::int64_t budget = holder_budget;
  std::int64_t weight = 0;
  page.next = history.walk_back(
      query.sku, query.before.entry, budget, [&](const journal_page& /*page*/, const journal_entry& row) {
        if (std::optional<reservation> hold = filter.holder_at(row)) {
          unexplained -= hold->held_of(query.sku);
          weight += weight_of_lines(hold->lines.size());
          page.items.push_back(std::move(*hold));
        }
        return unexplained > 0 && page.items.size() < query.limit && weight < page_weight_max &&
               filter.look_ups() < candidates_per_page_max;
      });
  if (unexplained <= 0) page.next.reset();
  return page;
}

shortfall_page find_shortfalls(const indexed_journal& history, stock_reader& stocks,
                               const list_shortfalls& query) {
  shortfall_page page;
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
      find_at_risk(history, stock, budget, page.items);
      spent += shortfall_budget - budget;
    }
  }
}

}  // namespace holdfast::sql
