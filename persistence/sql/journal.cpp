#include "holdfast/persistence/sql/journal.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace holdfast::sql {
namespace {

constexpr std::size_t pages_per_read_max = 64;
constexpr std::size_t cached_pages_max = 2 * pages_per_read_max;

/// The rows of schema 1 are read as pages of this many. The index points at their ends.
constexpr position released_page_length = 64;

constexpr std::string_view upgraded_rows = "released_journal LEFT JOIN released_details USING (position)";
constexpr std::string_view rows_of_schema_1 =
    "(SELECT *, CAST(NULL AS TEXT) AS channel, CAST(NULL AS BIGINT) AS happened_at FROM journal) AS released";

/// Entries that are closer than this are likely to be in one page.
constexpr position likely_page_length = 32;

journal_marks read_marks(connection& db) {
  cursor row = db.query(
      "SELECT released_head, checkpoint.position, target, last_sku, confirmed, head, closed_until, "
      "closed_before, archive.position, removals FROM fence CROSS JOIN checkpoint CROSS JOIN archive");
  if (!row.next())
    throw storage_error{"it is damaged: the table 'fence', 'checkpoint' or 'archive' is empty"};
  journal_marks marks;
  row.read(marks.released, marks.checkpoint.reached, marks.checkpoint.target, marks.checkpoint.last_sku,
           marks.confirmed, marks.head, marks.closed.until, marks.closed.before, marks.archived,
           marks.removals);
  // Only what is confirmed is ever checkpointed.
  marks.confirmed = std::max(marks.confirmed, marks.checkpoint.target);
  return marks;
}

stored_page read_page(cursor& row, position last) {
  stored_page page{last};
  row.read(page.first, page.at, page.ends_commit, page.dated_until, page.movements, page.records,
           page.effects);
  return page;
}

storage_error lost_entry(position entry) {
  return storage_error{fmt::format("the journal has lost its entry {}", entry)};
}

}  // namespace

journal::journal(connection& db) : journal(db, read_marks(db), upgraded_rows) {}

journal journal::confirmed_in(connection& db, position seen) {
  journal source{db};
  source.end_at(std::max(source.marks_.confirmed, seen));
  return source;
}

journal journal::of_any_version(connection& db) {
  if (db.schema_version() != 1) return journal{db};
  const position head = db.value<position>("SELECT max(position) FROM journal").value_or(0);
  return {db, {head, {head, head}, head, head}, rows_of_schema_1};
}

void journal::for_each_page(position after, const std::function<bool(const journal_page&)>& visit) {
  while (after < std::min(unpaged(), end_)) {
    const page_ptr page = read_unpaged(after + 1);
    if (!visit(*page)) return;
    after = page->last();
  }
  // Many callers want only a page or two.
  for (std::size_t count = 4; after < end_; count = std::min(4 * count, pages_per_read_max)) {
    std::vector<stored_page> pages;
    for (cursor rows = db_.query("SELECT * FROM journal_pages WHERE last_entry > ? AND last_entry <= ? ORDER "
                                 "BY last_entry LIMIT ?",
                                 after, end_, count);
         rows.next();) {
      pages.push_back(read_page(rows, rows.read<position>()));
    }
    if (pages.empty()) throw lost_entry(after + 1);
    after = pages.back().last;
    for (stored_page& page : pages) {
      if (!visit(journal_page{std::move(page)})) return;
    }
  }
}

void journal::for_pages_at(std::span<const position> entries,
                           const std::function<bool(const journal_page&, position)>& visit) {
  std::size_t ahead = 8;
  // Orders that came one at a time have a page each.
  position likely_length = likely_page_length;
  for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
    if (*entry > unpaged() && !find_cached(*entry)) {
      std::vector<position> wanted{*entry};
      for (auto later = entry; later != entries.end() && wanted.size() < ahead; ++later) {
        if (*later > unpaged() && std::abs(*later - wanted.back()) >= likely_length) wanted.push_back(*later);
      }
      fetch(wanted);
      ahead = pages_per_read_max;
    }
    const page_ptr page = page_at(*entry);
    likely_length = std::min(page->last() - page->first() + 1, likely_page_length);
    if (!visit(*page, *entry)) return;
  }
}

page_ptr journal::page_at(position entry) {
  if (page_ptr known = find_cached(entry)) return known;
  if (entry <= unpaged()) {
    if (cache_.size() >= cached_pages_max) cache_.clear();
    const page_ptr page = read_unpaged(entry);
    return cache_[page->last()] = page;
  }
  fetch({&entry, 1});
  page_ptr found = find_cached(entry);
  if (!found) throw lost_entry(entry);
  return found;
}

page_ptr journal::find_cached(position entry) const {
  const auto found = cache_.lower_bound(entry);
  return found != cache_.end() && found->second->first() <= entry ? found->second : nullptr;
}

void journal::fetch(std::span<const position> entries) {
  if (cache_.size() + entries.size() > cached_pages_max) cache_.clear();
  table wanted;
  for (const position entry : entries) wanted.add_row(entry);
  cursor rows = db_.query_for(
      "SELECT * FROM journal_pages WHERE last_entry IN "
      "(SELECT (SELECT min(last_entry) FROM journal_pages WHERE last_entry >= column1) FROM (?*) AS wanted)",
      wanted);
  while (rows.next()) {
    const auto last = rows.read<position>();
    if (!cache_.contains(last)) cache_.emplace(last, std::make_shared<journal_page>(read_page(rows, last)));
  }
}

thin_page read_thin_page(connection& db, position entry) {
  cursor row = db.query("SELECT * FROM thin_pages WHERE last_entry >= ? ORDER BY last_entry LIMIT 1", entry);
  thin_page page;
  if (row.next()) row.read(page.last, page.first, page.seal, page.entries, page.prints);
  if (entry < page.first || entry > page.last) throw lost_entry(entry);
  return page;
}

page_ptr journal::read_thin(position entry) {
  return std::make_shared<journal_page>(read_thin_page(db_, entry));
}

position journal::skip_archived(position entry) {
  if (entry >= marks_.archived) return entry;
  const auto next = db_.value<position>(
      "SELECT first_entry - 1 FROM thin_pages WHERE entries IS NOT NULL AND last_entry > ? ORDER BY "
      "last_entry LIMIT 1",
      entry);
  return std::max(entry, next.value_or(marks_.archived));
}

position journal::skip_archived_back(position entry) {
  if (entry < 1 || entry > marks_.archived || !page_at(entry)->entries().empty()) return entry;
  return db_
      .value<position>("SELECT max(last_entry) FROM thin_pages WHERE entries IS NOT NULL AND last_entry < ?",
                       entry)
      .value_or(0);
}

page_ptr journal::read_released(position entry) {
  const position before = (entry - 1) / released_page_length * released_page_length;
  const auto page =
      std::make_shared<journal_page>(before + 1, std::min(before + released_page_length, marks_.released));
  cursor rows = db_.query(
      fmt::format(
          "SELECT position, at, quantity, sku, warehouse, reservation, change, key_name, record, channel, "
          "happened_at, cause, source, target FROM {} WHERE position BETWEEN ? AND ? ORDER BY position",
          released_table_),
      page->first(), page->last());
  while (rows.next()) {
    journal_entry row;
    rows.read(row.at, row.time, row.quantity, row.sku, row.warehouse, row.reservation, row.change, row.key,
              row.record, row.channel, row.happened_at);
    row.why = stored_cause(rows.read<std::string_view>());
    if (row.quantity != 0) {
      row.source = stored_account(rows.read<std::string_view>());
      row.target = stored_account(rows.read<std::string_view>());
    }
    page->add(row);
  }
  return page;
}

std::optional<std::uint64_t> journal::seal_at(position entry) {
  if (entry < 1 || entry > marks_.head) return std::nullopt;
  return page_at(entry)->seal_at(entry);
}

bool journal::has(const bookmark& mark) {
  if (mark.entry == 0) return true;
  const std::optional<std::uint64_t> seal = seal_at(mark.entry);
  return seal && mark.seal.value_or(*seal) == seal;
}

}  // namespace holdfast::sql
