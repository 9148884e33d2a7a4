#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <vector>

#include "holdfast/persistence/index/run_set.hpp"
#include "holdfast/persistence/index/tail.hpp"

namespace holdfast::index {

/// Where each key's records and each SKU's movements are in the journal, and the deadlines in order. Up to
/// the watermark it is in a file; the rest is the tail, in memory.
///
/// Every query answers from both. Damage throws `unusable`; other failures throw `storage_error` and lose
/// nothing.
class journal_index {
public:
  explicit journal_index(const std::filesystem::path& file);
  journal_index(const journal_index&) = delete;
  journal_index& operator=(const journal_index&) = delete;
  ~journal_index() = default;

  [[nodiscard]] position watermark() const { return watermark_; }

  /// How many entries are only in the tail.
  [[nodiscard]] position unstored() const { return tail_.last().entry - watermark_; }

  [[nodiscard]] tail& recent() { return tail_; }
  [[nodiscard]] std::vector<std::shared_ptr<const key_filter>> filters() { return runs().filters(); }

  /// How much of the journal had been archived when it was begun. It may have pointers to all the rest.
  [[nodiscard]] position built_after() const { return built_after_; }

  /// Adds a page, of a journal that is archived so far, to the tail.
  void add(const journal_page& page, position archived);

  /// Moves the tail into the file, and the watermark to its end.
  void store_tail();

  /// Does a slice of merging. Returns false if there was none to do.
  bool tidy();

  /// The first `limit` positions under `key` that come after `after`, in order.
  [[nodiscard]] std::vector<position> positions(digest key, position after = 0,
                                                std::size_t limit = std::numeric_limits<std::size_t>::max());

  /// The first `limit` deadlines after `after`, in order, whether or not they still stand.
  [[nodiscard]] std::vector<deadline_cursor> deadlines(deadline_cursor after, std::size_t limit);

private:
  [[nodiscard]] run_set& runs();

  template <class Change>
  void change(Change make);

  void store_deadlines();

  sqlite::database db_;
  tail tail_;
  position watermark_;
  position built_after_;
  std::optional<run_set> runs_;
};

}  // namespace holdfast::index
