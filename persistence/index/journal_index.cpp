#include "holdfast/persistence/index/journal_index.hpp"

#include <algorithm>

#include "holdfast/persistence/index/derived_file.hpp"

namespace holdfast::index {
namespace {

constexpr int format_version = 3;

constexpr const char* schema = R"sql(
CREATE TABLE runs (id INTEGER PRIMARY KEY AUTOINCREMENT, level INTEGER, size INTEGER, filter BLOB);
CREATE TABLE pages (run INTEGER, number INTEGER, last_key INTEGER, last_entry INTEGER, pointers BLOB);
CREATE UNIQUE INDEX pages_in_order ON pages (run, number);
CREATE INDEX pages_by_key ON pages (run, last_key, last_entry);
CREATE TABLE origin (archived INTEGER);
INSERT INTO origin VALUES (0);

CREATE TABLE deadlines (due INTEGER, last_entry INTEGER, pointers BLOB);
CREATE UNIQUE INDEX deadlines_in_order ON deadlines (due, last_entry);
)sql";

}  // namespace

journal_index::journal_index(const std::filesystem::path& file)
    : db_(file, sqlite::database::access::create),
      tail_(prepare_derived_file(db_, schema, format_version)),
      watermark_(tail_.last().entry),
      built_after_(guarded([&] { return db_.value<position>("SELECT archived FROM origin").value_or(0); })) {}

void journal_index::add(const journal_page& page, position archived) {
  if (tail_.last().entry == 0) built_after_ = archived;
  tail_.add(page);
}

run_set& journal_index::runs() {
  if (!runs_) guarded([&] { runs_.emplace(db_); });
  return *runs_;
}

template <class Change>
void journal_index::change(Change make) {
  try {
    guarded([&] {
      sql::transaction writing{db_, sql::transaction::kind::write};
      make();
      writing.commit();
    });
  } catch (const storage_error&) {
    runs_.reset();
    throw;
  }
}

void journal_index::store_tail() {
  change([&] {
    runs().add(tail_.sorted_pointers());
    store_deadlines();
    store_watermark(db_, tail_.last());
    db_.run("UPDATE origin SET archived = ?", built_after_);
  });
  watermark_ = tail_.last().entry;
  tail_ = tail{tail_.last()};
}

void journal_index::store_deadlines() {
  page_packer page;
  for (const auto& [due, entries] : tail_.deadlines()) {
    for (const position entry : entries) {
      page.add({due.time_since_epoch().count(), entry});
      if (page.has_room() && entry != entries.back()) continue;
      db_.run("INSERT INTO deadlines VALUES (?, ?, ?)", due, entry, sql::blob{page.finish()});
    }
  }
}

bool journal_index::tidy() {
  bool had_work = false;
  change([&] { had_work = runs().tidy(); });
  return had_work;
}

std::vector<position> journal_index::positions(digest key, position after, std::size_t limit) {
  std::vector<position> found;
  guarded([&] { runs().find(key, after, limit, found); });
  tail_.find(key, after, found);
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  found.resize(std::min(found.size(), limit));
  return found;
}

std::vector<deadline_cursor> journal_index::deadlines(deadline_cursor after, std::size_t limit) {
  std::vector<deadline_cursor> found;
  guarded([&] {
    sql::cursor rows =
        db_.query("SELECT pointers FROM deadlines WHERE (due, last_entry) > (?, ?) ORDER BY due, last_entry",
                  after.due, after.entry);
    while (found.size() < limit && rows.next()) {
      for (const pointer& each : unpack(rows.read<std::string_view>())) {
        const deadline_cursor deadline{instant{millis{each.key}}, each.entry};
        if (deadline > after) found.push_back(deadline);
      }
    }
  });

  const auto stored = std::ssize(found);
  const auto& recent = tail_.deadlines();
  for (auto due = recent.lower_bound(after.due); due != recent.end() && found.size() - stored < limit;
       ++due) {
    const std::vector<position>& entries = due->second;
    auto entry = std::ranges::upper_bound(entries, due->first == after.due ? after.entry : 0);
    for (; entry != entries.end() && found.size() - stored < limit; ++entry)
      found.push_back({due->first, *entry});
  }
  std::inplace_merge(found.begin(), found.begin() + stored, found.end());
  found.resize(std::min(found.size(), limit));
  return found;
}

}  // namespace holdfast::index
