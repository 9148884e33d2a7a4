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

/// A reservation's later records are under a digest of their own. That an abandoned hold has none then shows
/// in the filters alone.
[[nodiscard]] constexpr digest digest_of_later(digest key) {
  return ~key;
}

/// What the index needs of one row of the journal. Absent text is empty.
struct journal_entry {
  position at = 0;
  bool has_record = false;
  /// Whether the record is of a reservation that had one before.
  bool is_later = false;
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
  using stock_sums = std::vector<std::pair<stock_key, levels>>;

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

  /// What the movements of each stock sum to, in order.
  [[nodiscard]] const stock_sums& sums();

private:
  static constexpr std::size_t chains = std::size_t{1} << 17;

  struct link {
    pointer value;
    /// One more than the index of the previous link of its chain; 0 ends the chain.
    std::uint32_t previous = 0;
  };

  struct stock_activity {
    levels moved;
    position last_block = -1;
  };

  struct stock_hash {
    std::size_t operator()(const stock_key& key) const {
      return digest_of(key.sku) ^ hash_value(key.warehouse);
    }
  };

  void point(digest key, position entry);

  position last_;
  std::vector<link> links_;
  /// By the low bits of the digest. Unlike a hash map, adding to it never waits for what is there.
  std::vector<std::uint32_t> newest_;
  std::map<instant, std::vector<position>> deadlines_;
  /// Keeping them in order all along would cost a wide catalogue more than all the rest.
  boost::unordered_flat_map<stock_key, stock_activity, stock_hash> unsorted_;
  stock_sums sums_;
};

}  // namespace holdfast::index
