#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "holdfast/cli/sheets/limits.hpp"

namespace holdfast::sheets {

/// What an import has to say about a row, in the order of the report.
enum class remark {
  // Skipped:
  no_sku,
  no_quantity,
  not_stocked,
  unsellable_row,
  not_an_item,
  duplicate,
  invalid,
  outdated,
  refused,
  // Imported, with a warning:
  negative,
  out_of_stock,
  unsellable,
  no_warehouse,
  net_of_holds,
  shortfall,
  // Imported:
  summed,
  changed,
};

/// Counts all remarks, and keeps the words for the first few of each kind.
class findings {
public:
  struct example {
    std::int64_t row = 0;
    /// Printable.
    std::string text;
  };

  struct tally {
    std::int64_t count = 0;
    std::vector<example> examples;
  };

  /// `describe` is called only if its words are kept.
  template <class Describe>
  void add(remark kind, std::int64_t row, Describe describe) {
    tally& so_far = tallies_[kind];
    ++so_far.count;
    if (so_far.examples.size() < examples_max) so_far.examples.push_back({row, describe()});
  }

  [[nodiscard]] std::int64_t count(remark kind) const {
    return tallies_.contains(kind) ? tallies_.at(kind).count : 0;
  }

  [[nodiscard]] const std::map<remark, tally>& all() const { return tallies_; }

private:
  std::map<remark, tally> tallies_;
};

struct remark_words {
  const char* code;
  const char* meaning;
};

[[nodiscard]] remark_words words_for(remark kind);

[[nodiscard]] constexpr bool means_skipped(remark kind) {
  return kind <= remark::refused;
}

/// An indented line for each example, and one for the rest. Each starts with a line break.
[[nodiscard]] std::string example_lines(const findings::tally& found);

}  // namespace holdfast::sheets
