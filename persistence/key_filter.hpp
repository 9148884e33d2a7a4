#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "holdfast/domain/digest.hpp"

namespace holdfast {

/// A split-block Bloom filter of digests: two bytes a key, about one false yes in 800, never a false no.
///
/// A key's eight bits lie in one 32-byte block, so a probe costs one cache miss. Every new id probes every
/// filter, which rules out the classic layout of libbloom, with a miss for each bit.
class key_filter {
public:
  [[nodiscard]] static key_filter with_room_for(std::size_t keys);

  /// Restores a filter from its `bytes()`.
  explicit key_filter(std::string bytes);

  void add(digest key);
  [[nodiscard]] bool may_contain(digest key) const;

  /// Starts fetching the block that `may_contain` will read.
  void prefetch(digest key) const { __builtin_prefetch(&bytes_[block_of(key)]); }

  [[nodiscard]] std::string_view bytes() const { return bytes_; }

private:
  static constexpr std::size_t block_bytes = 32;

  /// Follows the digest's high half, so that adding keys in order walks the blocks in order.
  [[nodiscard]] std::size_t block_of(digest key) const {
    return ((key >> 32) * (bytes_.size() / block_bytes) >> 32) * block_bytes;
  }

  std::string bytes_;
};

}  // namespace holdfast
