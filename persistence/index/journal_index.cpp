#include "holdfast/persistence/index/journal_index.hpp"

#include <algorithm>

namespace holdfast::index {
namespace {

/// An index of any other version is built again, so it needs no migrations.
constexpr int format_version = 1;

constexpr const char* schema = R"sql(
CREATE TABLE progress (watermark INTEGER NOT NULL, seal INTEGER NOT NULL);
INSERT INTO progress VALUES (0, 0);
CREATE TABLE runs (id INTEGER PRIMARY KEY AUTOINCREMENT, level INTEGER, size INTEGER, filter BLOB);
CREATE TABLE pages (run INTEGER, number INTEGER, last_key INTEGER, last_entry INTEGER, pointers BLOB);
CREATE UNIQUE INDEX pages_in_order ON pages (run, number);
CREATE INDEX pages_by_key ON pages (run, last_key, last_entry);
CREATE TABLE deadlines (due INTEGER, last_entry INTEGER, pointers BLOB);
CREATE UNIQUE INDEX deadlines_in_order ON deadlines (due, last_entry);
CREATE TABLE sums (sku TEXT, warehouse TEXT, on_hand INTEGER, cart INTEGER, ordered INTEGER, paid INTEGER,
                   PRIMARY KEY (sku, warehouse)) WITHOUT ROWID;
)sql";

/// Tells damage to this file from damage to the ledger, which callers read in the same breath.
template <class Use>
auto guarded(Use use) {
  try {
    return use();
  } catch (const sqlite::error& failure) {
    if (failure.is_damage()) throw unusable{failure.what()};
    throw;
  }
}

}  // namespace

journal_index::journal_index(const std::filesystem::path& file)
    : db_(file, sqlite::database::access::create) {
  guarded([&] {
    // A power cut may cost the index its last commits. They are made again from the ledger.
    db_.execute(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = OFF;"
        "PRAGMA cache_size = -16384; PRAGMA journal_size_limit = 67108864");
    if (db_.value<int>("PRAGMA schema_version") == 0) {
      change([&] { db_.execute(fmt::format("{} PRAGMA user_version = {}", schema, format_version)); });
    }
    if (db_.value<int>("PRAGMA user_version") != format_version) throw unusable{"it is of another version"};
    sql::cursor row = db_.query("SELECT watermark, seal FROM progress");
    if (!row.next()) throw unusable{"it has no watermark"};
    row.read(watermark_, seal_);
  });
  tail_ = tail{watermark_};
}

void journal_index::remove(const std::filesystem::path& file) {
  for (const char* suffix : {"-wal", "-shm", ""}) {
    std::error_code failure;
    std::filesystem::remove(file.string() + suffix, failure);
    if (failure)
      throw storage_error{fmt::format("cannot remove {}{}: {}", file.string(), suffix, failure.message())};
  }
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

void journal_index::store_tail(std::uint64_t seal) {
  change([&] {
    runs().add(tail_.sorted_pointers());
    store_deadlines();
    store_sums();
    db_.run("UPDATE progress SET watermark = ?, seal = ?", tail_.last(), seal);
  });
  watermark_ = tail_.last();
  seal_ = seal;
  tail_ = tail{watermark_};
}

void journal_index::store_deadlines() {
  std::vector<pointer> page;
  for (const auto& [due, entries] : tail_.deadlines()) {
    for (const position entry : entries) {
      page.push_back({due.time_since_epoch().count(), entry});
      if (page.size() < pointers_per_page && entry != entries.back()) continue;
      db_.run("INSERT INTO deadlines VALUES (?, ?, ?)", due, entry, sql::blob{pack(page)});
      page.clear();
    }
  }
}

void journal_index::store_sums() {
  sql::table rows;
  for (const auto& [key, moved] : tail_.sums())
    rows.add_row(key.sku, key.warehouse, moved.on_hand, moved.cart, moved.ordered, moved.paid);
  db_.run_for(
      "INSERT INTO sums ?* ON CONFLICT DO UPDATE SET on_hand = on_hand + excluded.on_hand, "
      "  cart = cart + excluded.cart, ordered = ordered + excluded.ordered, paid = paid + excluded.paid",
      rows);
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

level_map journal_index::sums(const stock_key& after, const std::optional<stock_key>& last) {
  // No UTF-8 text sorts after this byte.
  const stock_key end = last.value_or(stock_key{"\xff", ""});
  level_map found = guarded([&] {
    return read_levels(
        db_.query("SELECT * FROM sums WHERE (sku, warehouse) > (?, ?) AND (sku, warehouse) <= (?, ?)",
                  after.sku, after.warehouse, end.sku, end.warehouse));
  });
  const tail::stock_sums& recent = tail_.sums();
  auto stock = std::ranges::upper_bound(recent, after, {}, &tail::stock_sums::value_type::first);
  for (; stock != recent.end() && stock->first <= end; ++stock) found[stock->first] += stock->second;
  return found;
}

}  // namespace holdfast::index
