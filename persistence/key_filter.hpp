#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>

#include "holdfast/domain/journal/digest.hpp"

namespace holdfast {

/// A split-block Bloom filter of digests: three bytes a key, about one false yes in 7,000, never a false no.
///
/// A key's eight bits lie in one 32-byte block, so a probe costs one cache miss. Every new id probes every
/// filter, which rules out the classic layout of libbloom, with a miss for each bit.
class key_filter {
public:
  /// A key's bits, which are the same in every filter.
  class probe {
  public:
    explicit probe(digest key);

  private:
    friend key_filter;
    digest key_;
    std::array<std::uint64_t, 4> bits_{};
  };

  [[nodiscard]] static key_filter with_room_for(std::size_t keys);

  /// Restores a filter from its `bytes()`.
  explicit key_filter(std::string bytes);

  void add(const probe& key) {
    block words = load(key);
    for (std::size_t at = 0; at < words.size(); ++at) words.at(at) |= key.bits_.at(at);
    std::memcpy(&bytes_[block_of(key.key_)], words.data(), block_bytes);
  }

  [[nodiscard]] bool may_contain(const probe& key) const {
    const block words = load(key);
    std::uint64_t missing = 0;
    // No early exit: its branch would be a coin toss.
    for (std::size_t at = 0; at < words.size(); ++at) missing |= key.bits_.at(at) & ~words.at(at);
    return missing == 0;
  }

  /// Starts fetching the block that `may_contain` will read.
  void prefetch(digest key) const { __builtin_prefetch(&bytes_[block_of(key)]); }

  [[nodiscard]] std::string_view bytes() const { return bytes_; }

private:
  using block = decltype(probe::bits_);
  static constexpr std::size_t block_bytes = sizeof(block);

  [[nodiscard]] block load(const probe& key) const {
    block words;
    std::memcpy(words.data(), &bytes_[block_of(key.key_)], block_bytes);
    return words;
  }

  /// Follows the digest's high half, so that adding keys in order walks the blocks in order.
  [[nodiscard]] std::size_t block_of(digest key) const {
    return ((key >> 32) * (bytes_.size() / block_bytes) >> 32) * block_bytes;
  }

  std::string bytes_;
};

}  // namespace holdfast
