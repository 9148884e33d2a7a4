#include "holdfast/domain/digest.hpp"

#include <array>

#include <boost/endian/conversion.hpp>
#include <xxhash.h>

namespace holdfast {
namespace {

enum seed : std::uint64_t {
  reservation_seed = 1,
  change_seed,
  sku_seed,
  sale_seed,
  line_seed,
  checksum_seed
};

std::uint64_t chain(std::uint64_t so_far, std::string_view bytes) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), so_far);
}

std::uint64_t chain(std::uint64_t so_far, std::int64_t number) {
  std::array<unsigned char, sizeof number> bytes{};
  boost::endian::store_little_s64(bytes.data(), number);
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), so_far);
}

/// No name is empty, so the empty text can stand for an absent one.
template <class Tag>
std::uint64_t chain(std::uint64_t so_far, const std::optional<name<Tag>>& value) {
  return chain(so_far, value ? std::string_view{value->text()} : std::string_view{""});
}

}  // namespace

digest digest_of(const reservation_id& id) {
  return chain(reservation_seed, id.text());
}

digest digest_of(const sku_name& sku, const change_id& id) {
  return chain(chain(change_seed, sku.text()), id.text());
}

digest digest_of(const sku_name& sku) {
  return chain(sku_seed, sku.text());
}

digest digest_of(const sale_name& sale) {
  return chain(sale_seed, sale.text());
}

std::uint64_t fingerprint_of(const reserve& request) {
  std::uint64_t hash = 0;
  for (const request_line& line : request.lines) {
    hash += chain(chain(chain(line_seed, line.sku.text()), line.warehouse), line.quantity);
  }
  hash = chain(hash, static_cast<std::int64_t>(request.state));
  hash = chain(chain(hash, request.channel), request.customer);
  return chain(hash, request.ttl.value_or(millis{0}).count());
}

std::uint64_t checksum_of(std::string_view bytes) {
  return chain(checksum_seed, bytes);
}

}  // namespace holdfast
