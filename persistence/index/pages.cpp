#include "holdfast/persistence/index/pages.hpp"

#include <cstring>
#include <utility>

#include <boost/endian/conversion.hpp>
#include <protozero/varint.hpp>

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

bool page_packer::has_room() const {
  return used_ + std::size_t{2} * protozero::max_varint_length + word_bytes <= page_bytes_max;
}

void page_packer::add(pointer next) {
  const pointer before = is_empty() ? pointer{} : last_;
  used_ += protozero::write_varint(
      &bytes_[used_], static_cast<std::uint64_t>(next.key) - static_cast<std::uint64_t>(before.key));
  used_ += protozero::write_varint(&bytes_[used_], next.entry - (next.key == before.key ? before.entry : 0));
  last_ = next;
}

std::string page_packer::finish() {
  return with_checksum({bytes_.data(), std::exchange(used_, 0)});
}

std::vector<pointer> unpack(std::string_view stored) {
  const std::string_view bytes = verified(stored);
  std::vector<pointer> page;
  page.reserve(bytes.size() / 4);
  pointer last;
  for (const char* at = bytes.data(); at != bytes.data() + bytes.size();) {
    const std::uint64_t key_step = protozero::decode_varint(&at, bytes.data() + bytes.size());
    const auto entry = static_cast<position>(protozero::decode_varint(&at, bytes.data() + bytes.size()));
    last = {static_cast<std::int64_t>(static_cast<std::uint64_t>(last.key) + key_step),
            entry + (key_step == 0 ? last.entry : 0)};
    page.push_back(last);
  }
  return page;
}

}  // namespace holdfast::index
