#pragma once

#include <set>
#include <span>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/base/overloaded.hpp"
#include "holdfast/domain/journal/batch_entry.hpp"
#include "holdfast/domain/sales/sale_book.hpp"
#include "holdfast/domain/stock/open_sku.hpp"

namespace holdfast {

/// One position of the journal: a movement, or a change that moved nothing. It points at its entry, which
/// must outlive it. The rows of one entry stand together, and the first of them stores the entry's subject.
struct journal_row {
  batch_entry* origin = nullptr;
  cause why = cause::reserve;
  account source = account::outside;
  account target = account::outside;
  /// Without a quantity, nothing moved.
  units quantity = 0;
  sku_name sku;
  warehouse_name warehouse;
  /// When goods came or left, if not at the time of the commit.
  std::optional<instant> happened_at;
};

using allowance_key = std::pair<sale_serial, customer_id>;

/// What one customer has taken under one sale.
struct allowance {
  units taken = 0;
  bool is_changed = false;
};

/// What one commit reads and changes. All that its entries name must have been put here first.
struct working_set {
  instant now;
  const warehouse_priorities& priorities;
  sale_book& sales;
  /// An epoch that no SKU has had yet.
  epoch fresh_epoch = epoch::none;
  /// Every hold that was due before this has been expired, on every node.
  instant swept_until = instant::max();

  open_skus skus;
  /// SKUs whose rows in the ledger cannot be trusted. They are not open.
  std::set<sku_name> damaged;
  boost::unordered_flat_map<allowance_key, allowance> allowances;

  // What to append to the journal.
  std::vector<journal_row> journal;
  /// They follow the other rows, in SKU order.
  std::vector<signal_row> signals;
  commit_effects effects;

  void open(sku_stock& stock) { skus.open(stock, priorities, now, fresh_epoch); }

  /// Appends a movement between two accounts inside the warehouse.
  void note(batch_entry& each, cause why, const sku_name& sku, const warehouse_name& warehouse,
            account source, account target, units quantity);

  /// Appends a movement of goods into or out of `local`, which a count of an earlier time must allow for.
  void note_physical(batch_entry& each, cause why, const sku_name& sku, warehouse_stock& local,
                     account source, account target, units quantity, std::optional<instant> happened_at = {});

  /// Stores the subject of an entry that has moved nothing.
  void note_unless_moved(batch_entry& each, cause why, const sku_name& sku = {});

  /// What this commit has brought into a counted stock, less what it has sent out, after the count's time.
  [[nodiscard]] units moved_after(const count_stock& call) const;

  /// A SKU that does not exist yet has room.
  [[nodiscard]] std::optional<problem> check_room(const sku_name& sku, const warehouse_name& warehouse) const;
};

/// Calls `visit` with each SKU that posting the entry may touch, some of them more than once.
template <class Visit>
void for_each_sku(const batch_entry& each, Visit visit) {
  const auto visit_lines = [&] {
    const auto* hold = std::get_if<reservation>(&each.subject);
    if (hold == nullptr) return;
    for (const reservation_line& line : hold->lines) visit(line.sku);
  };
  std::visit(
      overloaded{[](const change::confirm& /*read*/) {}, [](const change::early_cancel& /*unused id*/) {},
                 [&](const change::take& take) {
                   for (const sku_request& part : take.requests) visit(part.sku);
                   visit_lines();
                 },
                 [&](const change::step& /*step*/) { visit_lines(); },
                 [&](const change::removal& /*cut*/) { visit_lines(); },
                 [&](const change::count& count) { visit(count.call.sku); },
                 [&](const put_sale& call) { visit(call.rules.sku); }, [](const delete_sale& /*call*/) {},
                 [&](const auto& stock_call) { visit(stock_call.sku); }},
      each.action);
}

/// The allowances that posting the entry may touch.
[[nodiscard]] std::vector<allowance_key> allowances_of(const batch_entry& each, const sale_book& sales);

}  // namespace holdfast
