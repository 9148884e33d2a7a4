#pragma once

#include <filesystem>
#include <optional>

#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/persistence/index/level_map.hpp"
#include "holdfast/persistence/journal/journal_fold.hpp"
#include "holdfast/persistence/sql/journal.hpp"
#include "holdfast/persistence/sqlite/database.hpp"

namespace holdfast::index {

/// What each stock's movements sum to, in a file of the node's own, for the reconciler to hold the levels
/// against. The file follows the journal only when it is asked to, so orders pay nothing for it meanwhile.
/// One that is damaged, or of another history, is made again.
class level_sums {
public:
  /// With an empty path, they are kept in memory.
  explicit level_sums(std::filesystem::path file) : file_(std::move(file)) {}

  /// Keeps in memory what a checkpoint has folded, so that `read` need not go through those pages again.
  void note(sql::journal& source, const journal_fold& fold);

  /// Follows `source` for a bounded stretch. Once it is at the end, gives the sums of the stocks after
  /// `after`, up to and including `last`.
  [[nodiscard]] std::optional<level_map> read(sql::journal& source, const stock_key& after,
                                              const std::optional<stock_key>& last);

private:
  /// What has moved between two positions.
  struct stretch {
    position after = 0;
    bookmark last;
    boost::unordered_flat_map<std::pair<sku_name, warehouse_name>, levels> moved;

    void add(sql::journal& source, const journal_fold& fold);
  };

  [[nodiscard]] bookmark open();
  [[nodiscard]] position follow(sql::journal& source, position after);
  [[nodiscard]] position store_noted(sql::journal& source, position after);
  [[nodiscard]] bookmark start_from_balances(sql::journal& source);
  void store(const stretch& next);
  void discard();

  std::filesystem::path file_;
  std::optional<sqlite::database> db_;
  std::optional<stretch> noted_;
};

}  // namespace holdfast::index
