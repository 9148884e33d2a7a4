#include "holdfast/persistence/key_filter.hpp"

#include <utility>

#include "holdfast/domain/ensure.hpp"

namespace holdfast {
namespace {

constexpr std::size_t bytes_per_key = 2;
constexpr unsigned words_per_block = 8;

/// The key's bit in one 32-bit word of its block, counted from the start of the block.
unsigned bit_of(digest key, unsigned word) {
  // Keys of one block share their high bits, so first spread the low ones upwards.
  const std::uint64_t mixed = key * 0x9e3779b97f4a7c15;
  return word * 32 + static_cast<unsigned>(mixed >> (59 - word * 5) & 31);
}

}  // namespace

key_filter key_filter::with_room_for(std::size_t keys) {
  return key_filter{std::string((keys * bytes_per_key / block_bytes + 1) * block_bytes, '\0')};
}

key_filter::key_filter(std::string bytes) : bytes_(std::move(bytes)) {
  ensure(!bytes_.empty() && bytes_.size() % block_bytes == 0, "a filter is made of whole blocks");
}

void key_filter::add(digest key) {
  const std::size_t block = block_of(key);
  for (unsigned word = 0; word < words_per_block; ++word) {
    const unsigned bit = bit_of(key, word);
    char& byte = bytes_[block + bit / 8];
    byte = static_cast<char>(byte | 1 << bit % 8);
  }
}

bool key_filter::may_contain(digest key) const {
  const std::size_t block = block_of(key);
  unsigned all_set = 1;
  // No early exit: its branch would be a coin toss.
  for (unsigned word = 0; word < words_per_block; ++word) {
    const unsigned bit = bit_of(key, word);
    all_set &= static_cast<unsigned char>(bytes_[block + bit / 8]) >> bit % 8;
  }
  return all_set != 0;
}

}  // namespace holdfast
