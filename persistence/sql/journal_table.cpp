#include "holdfast/persistence/sql/journal_table.hpp"

#include <algorithm>

#include "holdfast/base/overloaded.hpp"
#include "holdfast/persistence/record_codec.hpp"

namespace holdfast::sql {
namespace {

constexpr std::array first_causes{cause::reserve, cause::already_sold, cause::early_cancel};

template <class Value>
std::optional<Value> only_if(bool is_present, Value value) {
  return is_present ? std::optional{value} : std::nullopt;
}

void encode_row(const journal_row& row, std::string& records) {
  if (row.stores_subject) encode(row.origin->subject, records);
}

void encode_row(const signal_row& row, std::string& records) {
  encode(row.signal, records);
}

void add_entry(table& entries, position entry, instant at, const journal_row& row, blob encoded) {
  const auto* hold = std::get_if<reservation>(&row.origin->subject);
  const std::string_view id =
      std::visit(overloaded{[](const auto& subject) { return std::string_view{subject.id.text()}; },
                            [](std::monostate) { return std::string_view{}; }},
                 row.origin->subject);
  const bool has_moved = row.quantity != 0;
  const bool has_customer =
      row.stores_subject && (row.why == cause::reserve || row.why == cause::already_sold) && hold->customer;
  // A request that finds a hold overdue is not why it expires.
  const principal* by = row.why != cause::expire ? row.origin->by.get() : nullptr;
  entries.add_row(entry, at, only_if(hold != nullptr, id), only_if(hold == nullptr, id),
                  only_if(has_moved || hold == nullptr, row.sku), only_if(has_moved, row.warehouse),
                  only_if(has_moved, to_text(row.source)), only_if(has_moved, to_text(row.target)),
                  only_if(has_moved, row.quantity),
                  row.stores_subject && hold != nullptr ? hold->deadline() : std::nullopt,
                  cause_names.text_of(row.why),
                  has_customer ? std::optional<std::string_view>{hold->customer->text()} : std::nullopt,
                  by != nullptr ? std::optional<std::string_view>{by->name.text()} : std::nullopt,
                  only_if(row.stores_subject, encoded));
}

void add_entry(table& entries, position entry, instant at, const signal_row& row, blob encoded) {
  constexpr std::optional<std::string_view> no_text;
  constexpr std::optional<std::int64_t> no_number;
  entries.add_row(entry, at, no_text, no_text, row.signal.sku, row.signal.warehouse, no_text, no_text,
                  no_number, no_number, cause_names.text_of(row.why), no_text, no_text, encoded);
}

storage_error lost_entry() {
  return storage_error{"the journal has lost an entry that the index knows"};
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
  if (count < entries.size()) throw lost_entry();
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

position append_to_journal(connection& db, position head, const working_set& open) {
  std::string records;
  std::vector<std::size_t> starts;
  table entries;
  const auto append = [&]<class Row>(std::span<const Row> rows) {
    records.clear();
    starts.assign(1, 0);
    for (const Row& row : rows) {
      encode_row(row, records);
      starts.push_back(records.size());
    }
    entries.clear();
    for (auto start = starts.begin(); const Row& row : rows) {
      add_entry(entries, ++head, open.now, row,
                {std::string_view{records}.substr(start[0], start[1] - start[0])});
      ++start;
    }
    db.run_for("INSERT INTO journal ?*", entries);
  };
  const std::size_t part = db.rows_per_call();
  for (std::span rest{open.journal}; !rest.empty(); rest = rest.subspan(std::min(part, rest.size())))
    append(rest.first(std::min(part, rest.size())));
  append(std::span{open.signals});
  return head;
}

std::size_t follow_journal(connection& db, index::tail& tail, std::size_t limit) {
  cursor rows = db.query(
      "SELECT position, CASE WHEN record IS NOT NULL THEN cause END, reservation, change, deadline, sku, "
      "       warehouse, quantity, customer, source, target "
      "FROM journal WHERE position > ? ORDER BY position LIMIT ?",
      tail.last(), limit);
  std::size_t count = 0;
  for (index::journal_entry entry; rows.next(); ++count) {
    std::string_view cause;
    rows.read(entry.at, cause, entry.reservation, entry.change, entry.deadline, entry.sku, entry.warehouse,
              entry.quantity, entry.customer);
    entry.has_record = !cause.empty();
    entry.is_later = std::ranges::none_of(
        first_causes, [&](holdfast::cause why) { return cause_names.text_of(why) == cause; });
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

void visit_small_records(connection& db, std::span<const position> entries,
                         const std::function<void(position, std::string_view, std::string_view)>& visit) {
  table wanted;
  for (const position entry : entries) wanted.add_row(entry);
  std::size_t count = 0;
  for (cursor rows =
           db.query_for("SELECT position, reservation, CASE WHEN length(record) <= 1024 THEN record END "
                        "FROM (?*) AS wanted CROSS JOIN journal WHERE position = column1",
                        wanted);
       rows.next(); ++count) {
    const auto entry = rows.read<position>();
    const auto id = rows.read<std::string_view>();
    visit(entry, id, rows.read<std::string_view>());
  }
  if (count < entries.size()) throw lost_entry();
}

std::uint64_t sealed_columns::seal() const {
  return checksum_of(fmt::format("{} {} {}\n{}\n{}\n{}", at.time_since_epoch().count(), quantity, reservation,
                                 change, sku, record));
}

std::optional<std::uint64_t> seal_of(connection& db, position entry) {
  cursor row = db.query(
      "SELECT at, quantity, reservation, change, sku, record FROM journal WHERE position = ?", entry);
  if (!row.next()) return std::nullopt;
  sealed_columns found;
  row.read(found.at, found.quantity, found.reservation, found.change, found.sku, found.record);
  return found.seal();
}

bool is_of_this_journal(connection& db, const bookmark& mark) {
  if (mark.entry == 0) return true;
  const std::optional<std::uint64_t> seal = seal_of(db, mark.entry);
  return seal && mark.seal.value_or(*seal) == seal;
}

cause read_cause(cursor& row) {
  const auto text = row.read<std::string_view>();
  const std::optional<cause> why = cause_names.parse(text);
  if (!why) throw storage_error{fmt::format("the journal names the unknown cause '{}'", text)};
  return *why;
}

void read_movements(connection& db, position first, position last, const list_movements& query,
                    movement_page& page) {
  cursor rows = db.query(
      "SELECT position, at, sku, warehouse, quantity, reservation, change, key_name, source, target, cause, "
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
    rows.read(item.entry, item.at, item.sku, item.warehouse, item.quantity, item.reservation, item.change,
              item.key);
    item.source = read_account(rows);
    item.target = read_account(rows);
    item.why = read_cause(rows);
    if (item.why != cause::adjust || !item.change) continue;
    const record call = decode(item.change->text(), rows.read<std::string_view>());
    if (const auto* adjustment = std::get_if<adjust>(&call)) item.reason = adjustment->reason;
  }
}

std::vector<sku_name> read_changed_skus(connection& db, position after, position last) {
  std::vector<sku_name> skus;
  cursor rows =
      db.query("SELECT DISTINCT sku FROM journal WHERE position > ? AND position <= ? AND sku IS NOT NULL",
               after, last);
  while (rows.next()) skus.push_back(rows.read<sku_name>());
  return skus;
}

position end_of_change(connection& db, position entry) {
  const auto next_change = db.value<position>(
      "SELECT position FROM journal WHERE position > ? AND record IS NOT NULL ORDER BY position LIMIT 1",
      entry);
  return next_change ? *next_change - 1 : head_of_journal(db);
}

}  // namespace holdfast::sql
