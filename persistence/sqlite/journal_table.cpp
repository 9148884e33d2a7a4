#include "holdfast/persistence/sqlite/journal_table.hpp"

#include <array>

#include "holdfast/domain/overloaded.hpp"
#include "holdfast/persistence/record_codec.hpp"

namespace holdfast::sqlite {
namespace {

/// Many rows to a statement share its set-up, which is about half the cost of one row alone.
constexpr std::size_t rows_per_statement = 32;

/// OR FAIL spares SQLite a statement journal. The whole transaction is rolled back anyway.
std::string insert_of(std::size_t rows) {
  std::string sql =
      "INSERT OR FAIL INTO journal "
      "(at, reservation, change, sku, warehouse, source, target, quantity, deadline, record) VALUES ";
  for (std::size_t row = 0; row < rows; ++row) sql += "(?,?,?,?,?,?,?,?,?,?),";
  sql.pop_back();
  return sql;
}

void bind_row(cursor& insert, const journal_row& row, instant at, std::string& encoded) {
  const auto null = std::nullopt;
  const auto* hold = std::get_if<reservation>(row.subject);
  std::visit(overloaded{[&](const reservation& subject) { insert.bind(at, subject.id, null); },
                        [&](const auto& call) { insert.bind(at, null, call.id); }, [](std::monostate) {}},
             *row.subject);

  if (row.quantity != 0) {
    insert.bind(row.sku, row.warehouse, to_text(row.source), to_text(row.target), row.quantity);
  } else {
    insert.bind(hold != nullptr ? null : std::optional{row.sku}, null, null, null, null);
  }

  if (row.stores_subject) {
    encoded.clear();
    encode(*row.subject, encoded);
    insert.bind(hold != nullptr ? hold->deadline() : null, blob{encoded});
  } else {
    insert.bind(null, null);
  }
}

account read_account(cursor& rows) {
  const auto text = rows.read<std::string_view>();
  const std::optional<account> known = parse_account(text);
  if (!known) throw storage_error{fmt::format("the journal names the unknown account '{}'", text)};
  return *known;
}

}  // namespace

position append_to_journal(database& db, std::span<const journal_row> rows, instant at) {
  static const std::string insert_many = insert_of(rows_per_statement);
  static const std::string insert_one = insert_of(1);
  std::array<std::string, rows_per_statement> encoded;
  while (!rows.empty()) {
    const std::size_t count = rows.size() >= rows_per_statement ? rows_per_statement : 1;
    cursor insert = db.query((count == 1 ? insert_one : insert_many).c_str());
    for (std::size_t row = 0; row < count; ++row) bind_row(insert, rows[row], at, encoded.at(row));
    insert.next();
    rows = rows.subspan(count);
  }
  return db.last_inserted_row();
}

std::size_t follow_journal(database& db, index::tail& tail, std::size_t limit) {
  cursor rows = db.query(
      "SELECT position, typeof(record) = 'blob', reservation, change, deadline, sku, warehouse, quantity, "
      "       source, target "
      "FROM journal WHERE position > ? ORDER BY position LIMIT ?",
      tail.last(), limit);
  std::size_t count = 0;
  for (index::journal_entry entry; rows.next(); ++count) {
    rows.read(entry.at, entry.has_record, entry.reservation, entry.change, entry.deadline, entry.sku,
              entry.warehouse, entry.quantity);
    if (entry.quantity != 0) {
      entry.source = read_account(rows);
      entry.target = read_account(rows);
    }
    tail.add(entry);
  }
  return count;
}

record read_record(database& db, position entry) {
  cursor row =
      db.query("SELECT coalesce(reservation, change), record FROM journal WHERE position = ?", entry);
  if (!row.next()) throw storage_error{fmt::format("the journal has lost its entry {}", entry)};
  const auto id = row.read<std::string_view>();
  return decode(id, row.read<std::string_view>());
}

std::optional<std::uint64_t> seal_of(database& db, position entry) {
  const auto summary = db.value<std::string>(
      "SELECT printf('%d %Q %Q %Q %d %s', at, reservation, change, sku, quantity, hex(record)) "
      "FROM journal WHERE position = ?",
      entry);
  return summary ? std::optional{checksum_of(*summary)} : std::nullopt;
}

void read_movements(database& db, position first, position last, const list_movements& query,
                    movement_page& page) {
  cursor rows = db.query(
      "SELECT position, at, sku, warehouse, quantity, reservation, change, source, target, record FROM "
      "journal "
      "WHERE position BETWEEN ?1 AND ?2 AND quantity IS NOT NULL "
      "  AND (?3 IS NULL OR sku = ?3) AND (?4 IS NULL OR reservation = ?4) ORDER BY position",
      std::max(first, query.after + 1), last, query.sku, query.reservation);
  while (!page.next && rows.next()) {
    if (page.items.size() == query.limit) {
      page.next = page.items.back().entry;
      return;
    }
    movement& item = page.items.emplace_back();
    rows.read(item.entry, item.at, item.sku, item.warehouse, item.quantity, item.reservation, item.change);
    item.source = read_account(rows);
    item.target = read_account(rows);
    if (!item.change) continue;
    const record call = decode(item.change->text(), rows.read<std::string_view>());
    if (const auto* adjustment = std::get_if<adjust>(&call)) item.reason = adjustment->reason;
  }
}

position end_of_change(database& db, position entry) {
  cursor rows =
      db.query("SELECT typeof(record) = 'blob' FROM journal WHERE position > ? ORDER BY position", entry);
  while (rows.next() && !rows.read<bool>()) ++entry;
  return entry;
}

}  // namespace holdfast::sqlite
