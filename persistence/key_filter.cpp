#include "holdfast/persistence/key_filter.hpp"

#include <utility>

#include <boost/endian/conversion.hpp>

#include "holdfast/base/ensure.hpp"

namespace holdfast {
namespace {

/// A false yes costs a look-up, which holds up every request that is pipelined with it.
constexpr std::size_t bytes_per_key = 3;

}  // namespace

/// One bit in each half of each word.
key_filter::probe::probe(digest key) : key_(key) {
  // Keys of one block share their high bits, so first spread the low ones upwards.
  std::uint64_t mixed = key * 0x9e3779b97f4a7c15;
  for (std::uint64_t& word : bits_) {
    word = boost::endian::native_to_little(std::uint64_t{1} << (mixed >> 59) |
                                           std::uint64_t{1} << (32 + (mixed >> 54 & 31)));
    mixed <<= 10;
  }
}

key_filter key_filter::with_room_for(std::size_t keys) {
  return key_filter{std::string((keys * bytes_per_key / block_bytes + 1) * block_bytes, '\0')};
}

key_filter::key_filter(std::string bytes) : bytes_(std::move(bytes)) {
  ensure(!bytes_.empty() && bytes_.size() % block_bytes == 0, "a filter is made of whole blocks");
}

}  // namespace holdfast
