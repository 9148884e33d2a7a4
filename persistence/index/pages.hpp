#pragma once

#include <array>
#include <compare>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "holdfast/domain/journal/digest.hpp"
#include "holdfast/persistence/storage_error.hpp"

namespace holdfast::index {

/// The index cannot be trusted, and has to be built again.
class unusable : public storage_error {
public:
  using storage_error::storage_error;
};

/// Says that the journal has something under `key` at `entry`.
struct pointer {
  /// A digest, or a deadline in milliseconds. Signed, so that SQLite sorts it as we do.
  std::int64_t key = 0;
  position entry = 0;

  friend auto operator<=>(const pointer&, const pointer&) = default;
};

/// Keeps the order of digests.
[[nodiscard]] constexpr std::int64_t key_of(digest hash) {
  return static_cast<std::int64_t>(hash ^ digest{1} << 63);
}

[[nodiscard]] constexpr digest digest_in(pointer each) {
  return static_cast<digest>(each.key) ^ digest { 1 } << 63;
}

// Damage in a blob is invisible to SQLite, and a forgotten key could sell a unit twice. So every blob has a
// checksum, and reading one that does not fit throws `unusable`.

[[nodiscard]] std::string with_checksum(std::string bytes);
[[nodiscard]] std::string_view verified(std::string_view stored);

/// Packs pointers, given in order, as the steps from one to the next. A row for each would make the index the
/// bottleneck.
class page_packer {
public:
  [[nodiscard]] bool is_empty() const { return used_ == 0; }
  [[nodiscard]] bool has_room() const;
  void add(pointer next);
  [[nodiscard]] pointer last() const { return last_; }

  /// Gives the page, and starts another.
  [[nodiscard]] std::string finish();

private:
  /// Its row then fills one 4 KiB page of SQLite's.
  static constexpr std::size_t page_bytes_max = 4'020;

  std::array<char, page_bytes_max> bytes_{};
  std::size_t used_ = 0;
  pointer last_;
};

[[nodiscard]] std::vector<pointer> unpack(std::string_view stored);

}  // namespace holdfast::index
