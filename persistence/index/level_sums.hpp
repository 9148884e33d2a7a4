#pragma once

#include <filesystem>
#include <optional>

#include "holdfast/persistence/index/level_map.hpp"
#include "holdfast/persistence/sql/journal.hpp"
#include "holdfast/persistence/sqlite/database.hpp"

namespace holdfast::index {

/// What each stock's movements sum to, in a file of the node's own, for the reconciler to hold the levels
/// against. It follows the journal only when it is asked to, so orders pay nothing for it meanwhile. A file
/// that is damaged, or of another history, is made again.
class level_sums {
public:
  /// With an empty path, they are kept in memory.
  explicit level_sums(std::filesystem::path file) : file_(std::move(file)) {}

  /// Follows `source` for a bounded stretch. Once it is at the end, gives the sums of the stocks after
  /// `after`, up to and including `last`.
  [[nodiscard]] std::optional<level_map> read(sql::journal& source, const stock_key& after,
                                              const std::optional<stock_key>& last);

private:
  [[nodiscard]] bookmark open();
  [[nodiscard]] position follow(sql::journal& source, position after);
  [[nodiscard]] bookmark start_from_balances(sql::journal& source);
  void add(const sql::table& rows, const bookmark& reached);
  void discard();

  std::filesystem::path file_;
  std::optional<sqlite::database> db_;
};

}  // namespace holdfast::index
