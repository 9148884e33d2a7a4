#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

#include "holdfast/persistence/index/pages.hpp"
#include "holdfast/persistence/journal/journal_page.hpp"

namespace holdfast::index {

// What the index points at, under the digest of:
//
//     a reservation's id     its first record; the two digests below lead to the others
//     a stock call's id      its record, and likewise for a change of a definition
//     a customer             the record with which each of their reservations became theirs
//     a SKU                  the last entry of each page that moves it, so a hot SKU costs few pointers
//     an archived key        the last entry of the thin page that has its print

/// Leads to every record of a reservation but the first. That an abandoned hold has none then shows in the
/// filters alone.
[[nodiscard]] constexpr digest digest_of_later(digest key) {
  return ~key;
}

/// Leads to the records of a reservation that have steps.
[[nodiscard]] constexpr digest digest_of_steps(digest key) {
  return key ^ 0x5555'5555'5555'5555;
}

/// Leads from a SKU to its stock calls that moved nothing.
[[nodiscard]] constexpr digest digest_of_unmoved(digest sku) {
  return sku ^ 0x3333'3333'3333'3333;
}

/// The index of the journal's newest entries, in memory until there are enough for a run.
class tail {
public:
  /// `watermark` has its seal.
  explicit tail(bookmark watermark) : last_(watermark) {}

  /// Adds the entries that come after `last()`.
  void add(const journal_page& page);

  /// The last entry that was added, or else the watermark.
  [[nodiscard]] const bookmark& last() const { return last_; }

  /// Appends the positions under `key` that come after `after`, in no order.
  void find(digest key, position after, std::vector<position>& found) const;

  [[nodiscard]] std::vector<digest> digests() const;
  [[nodiscard]] std::vector<pointer> sorted_pointers() const;

  /// The entries that set each deadline, in order.
  [[nodiscard]] const std::map<instant, std::vector<position>>& deadlines() const { return deadlines_; }

private:
  static constexpr std::size_t chains = std::size_t{1} << 17;

  struct link {
    pointer value;
    /// One more than the index of the previous link of its chain; 0 ends the chain.
    std::uint32_t previous = 0;
  };

  void add_reservation(const journal_entry& entry);
  void point(digest key, position entry);

  bookmark last_;
  std::vector<link> links_;
  /// By the low bits of the digest. Unlike a hash map, adding to it never waits for what is there.
  std::vector<std::uint32_t> newest_;
  std::map<instant, std::vector<position>> deadlines_;
  boost::unordered_flat_set<digest> skus_of_page_;
};

}  // namespace holdfast::index
