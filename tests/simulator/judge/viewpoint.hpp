#pragma once

#include "simulator/judge/history.hpp"
#include "simulator/model/definitions.hpp"

namespace holdfast::testing {

/// A moment and a time from which an attempt's answer is looked at.
struct viewpoint {
  const history& past;
  const attempt& asked;
  moment when = 0;
  instant now;
  /// As it was then.
  const model::shop& state;
  /// A read stops at what was confirmed when it began, but what is archived meanwhile is gone from it too.
  moment archived_as_of = when;

  [[nodiscard]] const model::shop& shop() const { return state; }
  [[nodiscard]] const closed_books& books() const { return *past.at(archived_as_of).books; }

  /// Whether the attempt may have made the change that led here.
  [[nodiscard]] bool is_own_change() const { return std::ranges::count(past.at(when).authors, &asked) > 0; }
};

/// Whether the contract allows this answer there. An answer to a change must be that of a repeat, just after.
[[nodiscard]] bool is_right(const viewpoint& from, const model::time_span& under_way, const answer& reply);

/// A deletion without an id is refused if it is repeated, so a success says that this very attempt made it.
[[nodiscard]] bool is_unrepeatable(const command& request);

// Whether a success shows what there was.

// stock_answers.cpp
[[nodiscard]] bool shows(const viewpoint& from, const model::stock_call& call, const stock_report& report);
[[nodiscard]] bool shows(const viewpoint& from, const count_batch& dry_run, const count_results& results);
[[nodiscard]] bool shows(const viewpoint& from, const read_stock& query, const stock_report& report);
[[nodiscard]] bool shows(const viewpoint& from, const list_stock& query, const stock_page& page);
[[nodiscard]] bool shows(const viewpoint& from, const read_policies& query, const sku_stock& stock);
[[nodiscard]] bool shows(const viewpoint& from, const list_deliveries& query, const delivery_list& list);

// availability_answers.cpp
[[nodiscard]] bool shows(const viewpoint& from, const read_availability& query,
                         const availability_list& list);
[[nodiscard]] bool shows(const viewpoint& from, const list_availability_changes& query,
                         const availability_page& page);

// definition_answers.cpp
[[nodiscard]] bool shows(const viewpoint& from, const model::definition_call& call, const definition& shown);
[[nodiscard]] bool shows(const viewpoint& from, const read_warehouse& query,
                         const warehouse_definition& shown);
[[nodiscard]] bool shows(const viewpoint& from, const read_kit& query, const kit& shown);
[[nodiscard]] bool shows(const viewpoint& from, const read_sale& query, const sale& shown);
[[nodiscard]] bool shows(const viewpoint& from, const list_warehouses& query,
                         const definition_page<warehouse_definition>& page);
[[nodiscard]] bool shows(const viewpoint& from, const list_kits& query, const definition_page<kit>& page);
[[nodiscard]] bool shows(const viewpoint& from, const list_sales& query, const definition_page<sale>& page);

// search_answers.cpp
[[nodiscard]] bool shows(const viewpoint& from, const list_reservations& query, const reservation_page& page);
[[nodiscard]] bool shows(const viewpoint& from, const list_holders& query, const reservation_page& page);
[[nodiscard]] bool shows(const viewpoint& from, const list_shortfalls& query, const shortfall_page& page);

// journal_answers.cpp
[[nodiscard]] bool shows(const viewpoint& from, const list_balances& query, const balance_page& page);
[[nodiscard]] bool shows(const viewpoint& from, const list_movements& query, const movement_page& page);
[[nodiscard]] bool shows(const viewpoint& from, const read_history& query, const stock_history& shown);
[[nodiscard]] bool shows(const viewpoint& from, const list_events& query, const event_page& page);
[[nodiscard]] bool shows(const viewpoint& from, const list_reservation_events& query,
                         const reservation_events& page);

}  // namespace holdfast::testing
