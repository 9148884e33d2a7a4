#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "holdfast/persistence/index/pages.hpp"
#include "holdfast/persistence/key_filter.hpp"
#include "holdfast/persistence/sqlite/database.hpp"

namespace holdfast::index {

/// The stored pointers from digests to the journal: sorted runs that never change, each with a filter.
///
/// Random keys in one B-tree would dirty a page each. Runs are written front to back instead, and four of a
/// size are merged into one, so that their number grows with the logarithm of the journal's length.
///
/// Callers wrap changes in a transaction. If one fails, this is out of step with the file and must be made
/// anew.
class run_set {
public:
  explicit run_set(sqlite::database& db);

  void add(std::span<const pointer> sorted);

  /// Does a slice of merging or of clearing up after it. Returns false if there was none to do.
  bool tidy();

  /// Appends, from each run, the first `limit` positions under `key` that come after `after`.
  void find(digest key, position after, std::size_t limit, std::vector<position>& found);

  [[nodiscard]] std::vector<std::shared_ptr<const key_filter>> filters() const;

private:
  struct run {
    std::int64_t id = 0;
    /// How many merges its pointers have been through.
    int level = 0;
    /// At least the number of its different keys.
    std::size_t size = 0;
    std::shared_ptr<const key_filter> filter;
  };

  /// A run that is being written. It counts for nothing until it is published.
  struct draft {
    run header;
    key_filter filter;
    std::int64_t pages = 0;
    page_packer page;
  };

  struct merge_input {
    std::int64_t run = 0;
    std::int64_t pages_read = 0;
    std::vector<pointer> page;
    std::size_t at = 0;
  };

  struct merge {
    draft output;
    std::vector<merge_input> inputs;
  };

  [[nodiscard]] draft start_run(int level, std::size_t size);
  void append(draft& output, pointer next);
  void write_page(draft& output);
  void publish(draft output);

  [[nodiscard]] std::optional<merge> plan_merge();
  [[nodiscard]] bool refill(merge_input& input);
  [[nodiscard]] std::optional<pointer> next_merged();
  void continue_merge();
  [[nodiscard]] bool clear_dead_run();

  sqlite::database& db_;
  std::vector<run> runs_;
  std::optional<merge> merge_;
};

}  // namespace holdfast::index
