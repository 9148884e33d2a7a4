#pragma once

#include <functional>

#include "holdfast/persistence/index/journal_index.hpp"
#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::sql {

/// Their weight is known only once they have been read.
inline constexpr std::size_t records_per_read_max = 32;

/// One snapshot of the journal, read through an index that has caught up with it.
class indexed_journal {
public:
  indexed_journal(connection& db, index::journal_index& index) : db_(db), index_(index) {}

  [[nodiscard]] connection& db() const { return db_; }
  [[nodiscard]] index::journal_index& index() const { return index_; }

  [[nodiscard]] std::pair<position, record> find_latest(const record_key& key) const;

  /// Appends what is stored under each key.
  void find_some(std::span<const record_key> keys, std::vector<record>& found) const;

  [[nodiscard]] movement_page movements(const list_movements& query) const;
  [[nodiscard]] movement_page newest_movements(const read_history& query) const;

  /// Visits a SKU's movements before `before` (0: all), newest first, while `visit` returns true. Each block
  /// of the journal that it reads costs one of `budget`. Returns where to go on, unless it reached the
  /// beginning.
  std::optional<bookmark> walk_back(const sku_name& sku, position before, std::int64_t& budget,
                                    const std::function<bool(movement&)>& visit) const;

private:
  /// In order. Some may be of another key.
  [[nodiscard]] std::vector<position> entries_under(digest key) const;

  connection& db_;
  index::journal_index& index_;
};

}  // namespace holdfast::sql
