#include "holdfast/persistence/sql/journal_table.hpp"

#include "holdfast/domain/overloaded.hpp"
#include "holdfast/persistence/record_codec.hpp"

namespace holdfast::sql {
namespace {

constexpr std::size_t journal_columns = 13;

template <class Value>
std::optional<Value> only_if(bool is_present, Value value) {
  return is_present ? std::optional{value} : std::nullopt;
}

void add_entry(table& entries, position entry, instant at, const journal_row& row, blob encoded) {
  const auto* hold = std::get_if<reservation>(row.subject);
  const std::string_view id =
      std::visit(overloaded{[](const auto& subject) { return std::string_view{subject.id.text()}; },
                            [](std::monostate) { return std::string_view{}; }},
                 *row.subject);
  const bool has_moved = row.quantity != 0;
  const bool has_customer =
      row.stores_subject && (row.why == motive::reserve || row.why == motive::already_sold) && hold->customer;
  entries.add_row(entry, at, only_if(hold != nullptr, id), only_if(hold == nullptr, id),
                  only_if(has_moved || hold == nullptr, row.sku), only_if(has_moved, row.warehouse),
                  only_if(has_moved, to_text(row.source)), only_if(has_moved, to_text(row.target)),
                  only_if(has_moved, row.quantity),
                  row.stores_subject && hold != nullptr ? hold->deadline() : std::nullopt,
                  motive_names.text_of(row.why),
                  has_customer ? std::optional<std::string_view>{hold->customer->text()} : std::nullopt,
                  only_if(row.stores_subject, encoded));
}

/// `statement` selects the first column of what it is given, and then what `read` takes.
template <class Read>
auto read_entries(connection& db, std::string_view statement, std::span<const position> entries, Read read) {
  table wanted;
  for (const position entry : entries) wanted.add_row(wanted.height(), entry);
  std::vector<std::invoke_result_t<Read, cursor&>> found(entries.size());
  std::size_t count = 0;
  for (cursor rows = db.query_for(statement, wanted); rows.next(); ++count) {
    const auto place = rows.read<std::size_t>();
    found.at(place) = read(rows);
  }
  if (count < entries.size()) throw storage_error{"the journal has lost an entry that the index knows"};
  return found;
}

account read_account(cursor& rows) {
  const auto text = rows.read<std::string_view>();
  const std::optional<account> known = parse_account(text);
  if (!known) throw storage_error{fmt::format("the journal names the unknown account '{}'", text)};
  return *known;
}

}  // namespace

position head_of_journal(connection& db) {
  return db.value<position>("SELECT max(position) FROM journal").value_or(0);
}

void append_to_journal(connection& db, position head, std::span<const journal_row> rows, instant at) {
  std::string records;
  std::vector<std::size_t> starts{0};
  for (const journal_row& row : rows) {
    if (row.stores_subject) encode(*row.subject, records);
    starts.push_back(records.size());
  }
  table entries;
  entries.reserve(rows.size() * journal_columns);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    add_entry(entries, ++head, at, rows[row],
              {std::string_view{records}.substr(starts[row], starts[row + 1] - starts[row])});
  }
  db.run_for("INSERT INTO journal ?*", entries);
}

std::size_t follow_journal(connection& db, index::tail& tail, std::size_t limit) {
  cursor rows = db.query(
      "SELECT position, record IS NOT NULL, reservation, change, deadline, sku, warehouse, quantity, "
      "       customer, source, target "
      "FROM journal WHERE position > ? ORDER BY position LIMIT ?",
      tail.last(), limit);
  std::size_t count = 0;
  for (index::journal_entry entry; rows.next(); ++count) {
    rows.read(entry.at, entry.has_record, entry.reservation, entry.change, entry.deadline, entry.sku,
              entry.warehouse, entry.quantity, entry.customer);
    if (entry.quantity != 0) {
      entry.source = read_account(rows);
      entry.target = read_account(rows);
    }
    tail.add(entry);
  }
  return count;
}

std::vector<record> read_records(connection& db, std::span<const position> entries) {
  return read_entries(db,
                      "SELECT column1, coalesce(reservation, change), record "
                      "FROM (?*) AS wanted CROSS JOIN journal WHERE position = column2",
                      entries, [](cursor& row) {
                        const auto id = row.read<std::string_view>();
                        return decode(id, row.read<std::string_view>());
                      });
}

std::vector<reservation_id> read_ids(connection& db, std::span<const position> entries) {
  return read_entries(
      db, "SELECT column1, reservation FROM (?*) AS wanted CROSS JOIN journal WHERE position = column2",
      entries, [](cursor& row) { return row.read<reservation_id>(); });
}

std::optional<std::uint64_t> seal_of(connection& db, position entry) {
  cursor row = db.query(
      "SELECT at, quantity, reservation, change, sku, record FROM journal WHERE position = ?", entry);
  if (!row.next()) return std::nullopt;
  std::array<std::int64_t, 2> numbers{};
  std::array<std::string_view, 4> texts;
  row.read(numbers[0], numbers[1], texts[0], texts[1], texts[2], texts[3]);
  return checksum_of(fmt::format("{} {}", fmt::join(numbers, " "), fmt::join(texts, "\n")));
}

void read_movements(connection& db, position first, position last, const list_movements& query,
                    movement_page& page) {
  cursor rows = db.query(
      "SELECT position, at, sku, warehouse, quantity, reservation, change, source, target, cause, "
      "       CASE WHEN cause = 'adjust' THEN record END "
      "FROM journal WHERE position BETWEEN ?1 AND ?2 AND quantity IS NOT NULL "
      "  AND (?3 IS NULL OR sku = ?3) AND (?4 IS NULL OR reservation = ?4) ORDER BY position LIMIT ?5",
      std::max(first, query.after.entry + 1), last, query.sku, query.reservation, query.limit + 1);
  while (!page.next && rows.next()) {
    if (page.items.size() == query.limit) {
      page.next = bookmark{page.items.back().entry};
      return;
    }
    movement& item = page.items.emplace_back();
    rows.read(item.entry, item.at, item.sku, item.warehouse, item.quantity, item.reservation, item.change);
    item.source = read_account(rows);
    item.target = read_account(rows);
    const std::optional<motive> why = motive_names.parse(rows.read<std::string_view>());
    if (!why) throw storage_error{fmt::format("the journal's entry {} has an unknown cause", item.entry)};
    item.why = *why;
    if (why != motive::adjust || !item.change) continue;
    const record call = decode(item.change->text(), rows.read<std::string_view>());
    if (const auto* adjustment = std::get_if<adjust>(&call)) item.reason = adjustment->reason;
  }
}

position end_of_change(connection& db, position entry) {
  const auto next_change = db.value<position>(
      "SELECT position FROM journal WHERE position > ? AND record IS NOT NULL ORDER BY position LIMIT 1",
      entry);
  return next_change ? *next_change - 1 : head_of_journal(db);
}

}  // namespace holdfast::sql
