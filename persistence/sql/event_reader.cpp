#include "holdfast/persistence/sql/event_reader.hpp"

#include "holdfast/base/overloaded.hpp"
#include "holdfast/persistence/record_codec.hpp"
#include "holdfast/persistence/sql/journal_table.hpp"

namespace holdfast::sql {
namespace {

constexpr std::size_t page_bytes_max = std::size_t{1} << 20;

void decode_subject(const sealed_columns& row, event& change) {
  if (row.reservation.empty() && row.change.empty()) {
    change.subject = decode_signal(row.sku, row.record);
    return;
  }
  std::visit(overloaded{[](std::monostate) {}, [&](auto subject) { change.subject = std::move(subject); }},
             decode(row.change.empty() ? row.reservation : row.change, row.record));
}

}  // namespace

event_page read_events(connection& db, position after, std::size_t limit) {
  event_page page;
  const position head = head_of_journal(db);
  // PostgreSQL sends all rows at once, so large records are left out here and read one by one.
  cursor rows = db.query(
      "SELECT position, key_name, source, at, quantity, reservation, change, sku, "
      "       CASE WHEN length(record) <= 4096 THEN record END, cause "
      "FROM journal WHERE position > ? AND record IS NOT NULL ORDER BY position LIMIT ?",
      after, limit);
  for (std::size_t bytes = 0; rows.next();) {
    event& change = page.items.emplace_back();
    std::string_view source;
    sealed_columns row;
    rows.read(change.mark.entry, change.key, source, row.at, row.quantity, row.reservation, row.change,
              row.sku, row.record);
    change.why = read_cause(rows);
    std::string large;
    if (row.record.empty()) {
      large =
          db.value<std::string>("SELECT record FROM journal WHERE position = ?", change.mark.entry).value();
      row.record = large;
    }
    change.mark.seal = row.seal();
    change.at = row.at;
    if (change.why == cause::count) change.delta = source == "outside" ? row.quantity : -row.quantity;
    decode_subject(row, change);

    bytes += row.record.size();
    if (page.items.size() < limit && bytes < page_bytes_max) continue;
    page.next = change.mark;
    return page;
  }
  page.next = {head, seal_of(db, head).value_or(0)};
  return page;
}

}  // namespace holdfast::sql
