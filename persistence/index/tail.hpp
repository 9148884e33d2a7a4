#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/persistence/index/pages.hpp"
#include "holdfast/persistence/ledger_reader.hpp"

namespace holdfast::index {

/// A SKU's history is indexed by blocks of the journal, so a hot SKU costs one pointer for this many entries.
inline constexpr position block_size = 128;

[[nodiscard]] constexpr position block_of(position entry) {
  return entry / block_size * block_size;
}

/// What the index needs of one row of the journal. Absent text is empty.
struct journal_entry {
  position at = 0;
  bool has_record = false;
  std::string_view reservation;
  std::string_view change;
  std::string_view customer;
  std::optional<instant> deadline;
  std::string_view sku;
  std::string_view warehouse;
  units quantity = 0;
  account source = account::outside;
  account target = account::outside;
};

/// The index of the journal's newest entries, in memory until there are enough for a run.
class tail {
public:
  struct stock_activity {
    levels moved;
    position last_block = -1;
  };

  explicit tail(position watermark) : last_(watermark) {}

  void add(const journal_entry& entry);

  /// The last entry that was added, or else the watermark.
  [[nodiscard]] position last() const { return last_; }

  /// Appends the positions under `key` that come after `after`, in no order.
  void find(digest key, position after, std::vector<position>& found) const;

  [[nodiscard]] std::vector<digest> digests() const;
  [[nodiscard]] std::vector<pointer> sorted_pointers() const;

  /// The entries that set each deadline, in order.
  [[nodiscard]] const std::map<instant, std::vector<position>>& deadlines() const { return deadlines_; }
  [[nodiscard]] const std::map<stock_key, stock_activity>& activity() const { return activity_; }

private:
  struct link {
    pointer value;
    /// One more than the index of the previous link with this key; 0 ends the chain.
    std::uint32_t previous = 0;
  };

  void point(digest key, position entry);

  position last_;
  std::vector<link> links_;
  boost::unordered_flat_map<digest, std::uint32_t> newest_;
  std::map<instant, std::vector<position>> deadlines_;
  std::map<stock_key, stock_activity> activity_;
};

}  // namespace holdfast::index
