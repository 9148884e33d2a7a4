#include "holdfast/persistence/index/run_set.hpp"

#include <algorithm>

namespace holdfast::index {
namespace {

constexpr std::size_t runs_per_merge = 4;

/// Beyond this a filter would near SQLite's limit on a blob.
constexpr int level_max = 5;

/// A few milliseconds of work.
constexpr int pages_per_slice = 512;
constexpr int pointers_per_slice = 131'072;

}  // namespace

run_set::run_set(sqlite::database& db) : db_(db) {
  sql::cursor rows = db_.query("SELECT id, level, size, filter FROM runs WHERE filter IS NOT NULL");
  while (rows.next()) {
    run& found = runs_.emplace_back();
    rows.read(found.id, found.level, found.size);
    found.filter = std::make_shared<key_filter>(std::string{verified(rows.read<std::string_view>())});
  }
}

void run_set::add(std::span<const pointer> sorted) {
  std::size_t keys = 0;
  for (std::size_t at = 0; at < sorted.size(); ++at)
    keys += at == 0 || sorted[at].key != sorted[at - 1].key ? 1 : 0;
  draft output = start_run(0, keys);
  for (const pointer& each : sorted) append(output, each);
  publish(std::move(output));
}

run_set::draft run_set::start_run(int level, std::size_t size) {
  db_.run("INSERT INTO runs (level, size) VALUES (?, ?)", level, size);
  return {{db_.last_inserted_row(), level, size}, key_filter::with_room_for(size)};
}

void run_set::append(draft& output, pointer next) {
  if (!output.page.has_room()) write_page(output);
  if (output.page.is_empty() || output.page.last().key != next.key)
    output.filter.add(key_filter::probe{digest_in(next)});
  output.page.add(next);
}

void run_set::write_page(draft& output) {
  const pointer last = output.page.last();
  db_.run("INSERT INTO pages VALUES (?, ?, ?, ?, ?)", output.header.id, ++output.pages, last.key, last.entry,
          sql::blob{output.page.finish()});
}

void run_set::publish(draft output) {
  if (!output.page.is_empty()) write_page(output);
  db_.run("UPDATE runs SET filter = ? WHERE id = ?",
          sql::blob{with_checksum(std::string{output.filter.bytes()})}, output.header.id);
  output.header.filter = std::make_shared<key_filter>(std::move(output.filter));
  runs_.push_back(std::move(output.header));
}

bool run_set::tidy() {
  if (!merge_ && clear_dead_run()) return true;
  if (!merge_) merge_ = plan_merge();
  if (!merge_) return false;
  continue_merge();
  return true;
}

/// With no merge under way, a run without a filter was merged away, or cut short by a crash.
bool run_set::clear_dead_run() {
  const auto dead = db_.value<std::int64_t>("SELECT id FROM runs WHERE typeof(filter) = 'null'");
  if (!dead) return false;
  db_.run("DELETE FROM pages WHERE rowid IN (SELECT rowid FROM pages WHERE run = ? LIMIT ?)", *dead,
          pages_per_slice);
  db_.run("DELETE FROM runs WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM pages WHERE run = ?1)", *dead);
  return true;
}

std::optional<run_set::merge> run_set::plan_merge() {
  for (int level = 0; level < level_max; ++level) {
    std::vector<merge_input> inputs;
    std::size_t size = 0;
    for (const run& each : runs_) {
      if (each.level != level) continue;
      inputs.push_back({.run = each.id});
      size += each.size;
      if (inputs.size() == runs_per_merge) return merge{start_run(level + 1, size), std::move(inputs)};
    }
  }
  return std::nullopt;
}

/// Reads the next page. Returns false once the input has no pointers left.
bool run_set::refill(merge_input& input) {
  if (input.pages_read > 0 && input.page.empty()) return false;
  sql::cursor row =
      db_.query("SELECT pointers FROM pages WHERE run = ? AND number = ?", input.run, ++input.pages_read);
  input.page = row.next() ? unpack(row.read<std::string_view>()) : std::vector<pointer>{};
  input.at = 0;
  return !input.page.empty();
}

std::optional<pointer> run_set::next_merged() {
  merge_input* least = nullptr;
  for (merge_input& input : merge_->inputs) {
    const bool has_more = input.at < input.page.size() || refill(input);
    if (has_more && (least == nullptr || input.page[input.at] < least->page[least->at])) least = &input;
  }
  return least != nullptr ? std::optional{least->page[least->at++]} : std::nullopt;
}

void run_set::continue_merge() {
  for (int merged = 0; merged < pointers_per_slice; ++merged) {
    if (const std::optional<pointer> next = next_merged()) {
      append(merge_->output, *next);
      continue;
    }
    for (const merge_input& input : merge_->inputs) {
      db_.run("UPDATE runs SET filter = NULL WHERE id = ?", input.run);
      std::erase_if(runs_, [&](const run& each) { return each.id == input.run; });
    }
    publish(std::move(merge_->output));
    merge_.reset();
    return;
  }
}

void run_set::find(digest key, position after, std::size_t limit, std::vector<position>& found) {
  const pointer start{key_of(key), after};
  const key_filter::probe bits{key};
  for (const run& each : runs_) {
    if (!each.filter->may_contain(bits)) continue;
    sql::cursor rows = db_.query(
        "SELECT pointers FROM pages WHERE run = ? AND (last_key, last_entry) > (?, ?) ORDER BY last_key, "
        "last_entry",
        each.id, start.key, start.entry);
    std::size_t taken = 0;
    for (bool may_go_on = true; may_go_on && rows.next();) {
      const std::vector<pointer> page = unpack(rows.read<std::string_view>());
      auto at = std::ranges::upper_bound(page, start);
      for (; at != page.end() && at->key == start.key && taken < limit; ++at) {
        found.push_back(at->entry);
        ++taken;
      }
      may_go_on = at == page.end();
    }
  }
}

std::vector<std::shared_ptr<const key_filter>> run_set::filters() const {
  std::vector<std::shared_ptr<const key_filter>> all(runs_.size());
  std::ranges::transform(runs_, all.begin(), &run::filter);
  return all;
}

}  // namespace holdfast::index
