#pragma once

#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "holdfast/domain/journal/keys.hpp"
#include "holdfast/persistence/index/shared_index.hpp"
#include "holdfast/persistence/sql/journal.hpp"

namespace holdfast::sql {

/// Their weight is known only once they have been read.
inline constexpr std::size_t records_per_read_max = 64;

/// One snapshot of the journal, read through the index.
class indexed_journal {
public:
  /// Lets the index catch up with `source`. Both must outlive this.
  indexed_journal(journal& source, index::shared_index::handle& index) : source_(source), index_(index) {
    index.catch_up(source);
  }

  [[nodiscard]] journal& source() const { return source_; }

  /// The first `limit` positions under `key` that come after `after`, in order. Some may be of another key.
  [[nodiscard]] std::vector<position> positions(
      digest key, position after = 0, std::size_t limit = std::numeric_limits<std::size_t>::max()) const;

  /// The latest record under each key, or only a position if the key is archived. A reservation lacks its
  /// earlier steps.
  [[nodiscard]] std::vector<stored_record> find(std::span<const record_key> keys) const;

  /// Gives a reservation from `find` all of its steps, and what a record of schema 1 left to its movements.
  void complete(stored_record& found) const;

  /// The first of a reservation's records that is also under `key`, or 0.
  [[nodiscard]] position first_under_both(digest key, const reservation_id& id) const;

  /// Where the reservation's records are, in order. Some may be of another key.
  [[nodiscard]] std::vector<position> entries_of(const reservation_id& id) const {
    return entries_under(digest_of(id));
  }

  [[nodiscard]] movement_page movements(const list_movements& query) const;
  [[nodiscard]] movement_page newest_movements(const read_history& query) const;

  /// Visits a SKU's movements before `before` (0: all), newest first, while `visit` returns true. Each page
  /// of the journal that it reads costs one of `budget`. Returns where to go on, unless it reached the
  /// beginning.
  std::optional<bookmark> walk_back(
      const sku_name& sku, position before, std::int64_t& budget,
      const std::function<bool(const journal_page&, const journal_entry&)>& visit) const;

private:
  [[nodiscard]] std::vector<position> entries_under(digest key) const;
  [[nodiscard]] stored_record find_among_all(const record_key& key) const;
  void complete_released(reservation& hold, position entry) const;

  journal& source_;
  index::shared_index::handle& index_;
};

}  // namespace holdfast::sql
