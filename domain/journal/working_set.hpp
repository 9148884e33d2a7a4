#pragma once

#include <set>
#include <span>
#include <utility>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/base/overloaded.hpp"
#include "holdfast/domain/definitions/definition_books.hpp"
#include "holdfast/domain/journal/batch_entry.hpp"
#include "holdfast/domain/stock/open_sku.hpp"

namespace holdfast {

/// One position of the journal: a movement, or a change that moved nothing. It points at its entry, which
/// must outlive it. The rows of one change stand together, and the first of them stores the entry's subject.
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

  /// An entry makes one change, which an arrival may follow.
  [[nodiscard]] bool begins_change(const journal_row* previous) const {
    return previous == nullptr || previous->origin != origin || why == cause::arrive;
  }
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
  definition_books& books;

  /// An epoch that no SKU has had yet.
  epoch fresh_epoch = epoch::none;
  /// Every hold that was due before this has been expired, on every node.
  instant swept_until = instant::max();
  closing closed;

  open_skus skus;
  /// SKUs whose rows in the ledger cannot be trusted. They are not open.
  std::set<sku_name> damaged;
  boost::unordered_flat_map<allowance_key, allowance> allowances;

  // What to append to the journal.
  std::vector<journal_row> journal;
  /// They follow the other rows, in SKU order.
  std::vector<signal_row> signals;
  commit_effects effects;

  void open(sku_stock& stock, sku_queues_ptr& queues) {
    skus.open(stock, queues, {priorities, books.warehouses, now, fresh_epoch});
  }

  /// Empty unless the name, which must be open, is a kit's.
  [[nodiscard]] const std::vector<component>& components_of(const sku_name& sku) const {
    return skus.at(sku).stock().components;
  }

  /// Appends a movement between two accounts inside the warehouse.
  void note(batch_entry& each, cause why, const sku_name& sku, const warehouse_name& warehouse,
            account source, account target, units quantity, std::optional<instant> happened_at = {});

  /// Appends a movement of goods into or out of `local`, which a count of an earlier time must allow for.
  void note_physical(batch_entry& each, cause why, const sku_name& sku, warehouse_stock& local,
                     account source, account target, units quantity, std::optional<instant> happened_at = {});

  /// Stores the subject of an entry that has moved nothing.
  void note_unless_moved(batch_entry& each, cause why, const sku_name& sku = {});

  /// What this commit has brought into a counted stock, less what it has sent out, after the count's time.
  [[nodiscard]] units moved_after(const count_stock& call) const;

  /// Refuses a caller's `at` that is too far ahead to be a clock's error, or lies in the closed books.
  [[nodiscard]] std::optional<problem> check_past(const std::optional<instant>& at) const;
};

/// Calls `visit` with each SKU that posting the entry may touch, some of them more than once.
template <class Visit>
void for_each_sku(const batch_entry& each, Visit visit) {
  for (const kit& assumed : each.kits) visit(assumed.name);
  // Even a read brings a reservation that queues up to date.
  const auto* hold = std::get_if<reservation>(&each.subject);
  if (hold != nullptr && (!std::holds_alternative<change::confirm>(each.action) || hold->has_preordered())) {
    for (const reservation_line& line : hold->lines) visit(line.sku);
  }
  if (hold != nullptr && hold->state == hold_state::waiting) visit(hold->details->wait.value().sku);
  const overloaded visit_definition{[](const warehouse_definition& /*rules*/) {},
                                    [&](const kit& rules) {
                                      visit(rules.name);
                                      for (const component& part : rules.components) visit(part.sku);
                                    },
                                    [&](const sale& rules) {
                                      // A deletion names none.
                                      if (rules.all_skus().front().text().empty()) return;
                                      for (const sku_name& sku : rules.all_skus()) visit(sku);
                                    }};
  std::visit(
      overloaded{[](const change::confirm& /*read*/) {}, [](const change::early_cancel& /*unused id*/) {},
                 [](const change::step& /*step*/) {}, [](const change::removal& /*cut*/) {},
                 [&](const change::take& take) {
                   for (const sku_request& part : take.requests) visit(part.sku);
                 },
                 [&](const change::count& count) { visit(count.call.sku); },
                 [&](const change::define& call) { std::visit(visit_definition, call.wanted.subject); },
                 [&](const auto& stock_call) { visit(stock_call.sku); }},
      each.action);
}

/// The allowances that posting the entry may touch.
[[nodiscard]] std::vector<allowance_key> allowances_of(const batch_entry& each, const sale_book& sales);

}  // namespace holdfast
