#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <vector>

#include "holdfast/persistence/index/level_map.hpp"
#include "holdfast/persistence/index/run_set.hpp"
#include "holdfast/persistence/index/tail.hpp"

namespace holdfast::index {

/// All that is derived from the journal: where each key's records and each SKU's movements are, the deadlines
/// in order, and the sums of the movements. Up to the watermark it is in a file; the rest is the tail, in
/// memory.
///
/// Every query answers from both. Damage throws `unusable`; other failures throw `storage_error` and lose
/// nothing.
class journal_index {
public:
  explicit journal_index(const std::filesystem::path& file);
  journal_index(const journal_index&) = delete;
  journal_index& operator=(const journal_index&) = delete;
  ~journal_index() = default;

  /// Deletes an index that is not open.
  static void remove(const std::filesystem::path& file);

  [[nodiscard]] position watermark() const { return watermark_; }

  /// What the journal had at the watermark.
  [[nodiscard]] std::uint64_t seal() const { return seal_; }

  [[nodiscard]] tail& recent() { return tail_; }
  [[nodiscard]] std::vector<std::shared_ptr<const key_filter>> filters() { return runs().filters(); }

  /// Moves the tail into the file, and the watermark to its end.
  void store_tail(std::uint64_t seal);

  /// Does a slice of merging. Returns false if there was none to do.
  bool tidy();

  /// The first `limit` positions under `key` that come after `after`, in order.
  [[nodiscard]] std::vector<position> positions(digest key, position after = 0,
                                                std::size_t limit = std::numeric_limits<std::size_t>::max());

  /// The first `limit` deadlines after `after`, in order, whether or not they still stand.
  [[nodiscard]] std::vector<deadline_cursor> deadlines(deadline_cursor after, std::size_t limit);

  /// The sums of the movements of the stocks after `after`, up to and including `last`.
  [[nodiscard]] level_map sums(const stock_key& after, const std::optional<stock_key>& last);

private:
  [[nodiscard]] run_set& runs();

  template <class Change>
  void change(Change make);

  void store_deadlines();
  void store_sums();

  sqlite::database db_;
  position watermark_ = 0;
  std::uint64_t seal_ = 0;
  std::optional<run_set> runs_;
  tail tail_{0};
};

}  // namespace holdfast::index
