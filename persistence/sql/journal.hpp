#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>

#include "holdfast/persistence/journal/checkpoint_mark.hpp"
#include "holdfast/persistence/journal/journal_page.hpp"
#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::sql {

/// Places in the journal, each of which is the end of a commit.
struct journal_marks {
  /// Up to here, it is in the rows that schema 1 wrote.
  position released = 0;
  checkpoint_mark checkpoint;
  position confirmed = 0;
  position head = 0;
  closing closed;
  /// Up to here, it is in thin pages.
  position archived = 0;
  /// Rises whenever those change.
  std::int64_t removals = 0;
};

/// The journal as it was when this was made, read page by page. Use it within one transaction.
class journal {
public:
  /// All that is stored.
  explicit journal(connection& db);

  /// Only what no failover can lose: what the ledger marks so, or up to `seen` if the writer has seen more.
  [[nodiscard]] static journal confirmed_in(connection& db, position seen = 0);

  /// All that is stored, in a ledger that may not have been upgraded.
  [[nodiscard]] static journal of_any_version(connection& db);

  [[nodiscard]] connection& db() const { return db_; }
  [[nodiscard]] const journal_marks& marks() const { return marks_; }
  [[nodiscard]] position end() const { return end_; }
  void end_at(position last) { end_ = std::min(last, marks_.head); }

  /// Visits in order the pages that have entries after `after`, while `visit` returns true.
  void for_each_page(position after, const std::function<bool(const journal_page&)>& visit);

  /// Visits the page of each of `entries`, in their order, while `visit` returns true. Pages are fetched
  /// ahead, so this takes few round trips.
  void for_pages_at(std::span<const position> entries,
                    const std::function<bool(const journal_page&, position)>& visit);

  [[nodiscard]] page_ptr page_at(position entry);

  /// Passes over the thin pages that have no entries. Gives the position before the next entry that there may
  /// be after `entry`, or going back, the last that there may be up to `entry`.
  [[nodiscard]] position skip_archived(position entry);
  [[nodiscard]] position skip_archived_back(position entry);

  /// Tells this journal from one that has something else at `entry`, or ends before it.
  [[nodiscard]] std::optional<std::uint64_t> seal_at(position entry);
  [[nodiscard]] bool has(const bookmark& mark);

private:
  journal(connection& db, journal_marks marks, std::string_view released_table)
      : db_(db), marks_(marks), end_(marks.head), released_table_(released_table) {}

  [[nodiscard]] page_ptr find_cached(position entry) const;
  void fetch(std::span<const position> entries);
  [[nodiscard]] page_ptr read_released(position entry);
  [[nodiscard]] page_ptr read_thin(position entry);

  /// Up to here, it is not in the table `journal_pages`.
  [[nodiscard]] position unpaged() const { return std::max(marks_.archived, marks_.released); }
  [[nodiscard]] page_ptr read_unpaged(position entry) {
    return entry <= marks_.archived ? read_thin(entry) : read_released(entry);
  }

  connection& db_;
  journal_marks marks_;
  position end_;
  std::string_view released_table_;
  /// By their last entries.
  std::map<position, page_ptr> cache_;
};

/// The one that covers `entry`, which must be archived.
[[nodiscard]] thin_page read_thin_page(connection& db, position entry);

}  // namespace holdfast::sql
