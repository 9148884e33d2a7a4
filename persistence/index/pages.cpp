#include "holdfast/persistence/index/pages.hpp"

#include <cstring>

#include <boost/endian/conversion.hpp>

namespace holdfast::index {
namespace {

constexpr std::size_t word_bytes = sizeof(std::uint64_t);

void store_word(char* to, std::uint64_t word) {
  word = boost::endian::native_to_little(word);
  std::memcpy(to, &word, word_bytes);
}

std::uint64_t load_word(const char* from) {
  std::uint64_t word = 0;
  std::memcpy(&word, from, word_bytes);
  return boost::endian::little_to_native(word);
}

}  // namespace

std::string with_checksum(std::string bytes) {
  const std::uint64_t checksum = checksum_of(bytes);
  bytes.resize(bytes.size() + word_bytes);
  store_word(&bytes[bytes.size() - word_bytes], checksum);
  return bytes;
}

std::string_view verified(std::string_view stored) {
  if (stored.size() > word_bytes) {
    const std::string_view bytes = stored.substr(0, stored.size() - word_bytes);
    if (checksum_of(bytes) == load_word(&stored[bytes.size()])) return bytes;
  }
  throw unusable{"a checksum does not match"};
}

std::string pack(std::span<const pointer> page) {
  std::string bytes;
  bytes.reserve((page.size() * 2 + 1) * word_bytes);
  bytes.resize(page.size() * 2 * word_bytes);
  for (std::size_t at = 0; at < page.size(); ++at) {
    store_word(&bytes[at * 2 * word_bytes], page[at].key);
    store_word(&bytes[(at * 2 + 1) * word_bytes], page[at].entry);
  }
  return with_checksum(std::move(bytes));
}

std::vector<pointer> unpack(std::string_view stored) {
  const std::string_view bytes = verified(stored);
  std::vector<pointer> page(bytes.size() / (2 * word_bytes));
  for (std::size_t at = 0; at < page.size(); ++at) {
    page[at] = {static_cast<std::int64_t>(load_word(&bytes[at * 2 * word_bytes])),
                static_cast<position>(load_word(&bytes[(at * 2 + 1) * word_bytes]))};
  }
  return page;
}

}  // namespace holdfast::index
