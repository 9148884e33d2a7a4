#pragma once

#include "simulator/judge/history.hpp"

namespace holdfast::testing {

/// A moment and a time from which an attempt's answer is looked at.
struct viewpoint {
  const history& past;
  const attempt& asked;
  moment when = 0;
  instant now;

  [[nodiscard]] const model::shop& shop() const { return past.at(when).state; }
};

/// Whether the contract allows this answer there. An answer to a change must be that of a repeat, just after.
[[nodiscard]] bool is_right(const viewpoint& from, const model::time_span& under_way, const answer& reply);

// Whether a success shows what there was.

// stock_answers.cpp
[[nodiscard]] bool shows(const viewpoint& from, const model::stock_call& call, const stock_report& report);
[[nodiscard]] bool shows(const viewpoint& from, const count_batch& dry_run, const count_results& results);
[[nodiscard]] bool shows(const viewpoint& from, const read_stock& query, const stock_report& report);
[[nodiscard]] bool shows(const viewpoint& from, const list_stock& query, const stock_page& page);
[[nodiscard]] bool shows(const viewpoint& from, const read_policies& query, const sku_stock& stock);

// search_answers.cpp
[[nodiscard]] bool shows(const viewpoint& from, const list_reservations& query, const reservation_page& page);
[[nodiscard]] bool shows(const viewpoint& from, const list_holders& query, const reservation_page& page);
[[nodiscard]] bool shows(const viewpoint& from, const list_shortfalls& query, const shortfall_page& page);

// journal_answers.cpp
[[nodiscard]] bool shows(const viewpoint& from, const list_movements& query, const movement_page& page);
[[nodiscard]] bool shows(const viewpoint& from, const read_history& query, const stock_history& shown);
[[nodiscard]] bool shows(const viewpoint& from, const list_events& query, const event_page& page);

}  // namespace holdfast::testing
