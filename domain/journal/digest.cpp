#include "holdfast/domain/journal/digest.hpp"

#include <array>

#include <boost/endian/conversion.hpp>
#include <xxhash.h>

namespace holdfast {
namespace {

enum seed : std::uint64_t {
  reservation_seed = 1,
  change_seed,
  sku_seed,
  definition_seed,
  line_seed,
  checksum_seed,
  customer_seed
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

std::uint64_t hash_of_lines(const std::vector<request_line>& lines) {
  std::uint64_t hash = 0;
  for (const request_line& line : lines)
    hash += chain(chain(chain(line_seed, line.sku.text()), line.warehouse), line.quantity);
  return hash;
}

std::uint64_t chain(std::uint64_t so_far, const std::vector<warehouse_name>& names) {
  for (const warehouse_name& each : names) so_far = chain(so_far, each.text());
  return so_far;
}

/// A step without a time has the mark that it had before steps took one.
step_mark dated(step_mark mark, const std::optional<instant>& at) {
  if (at) mark.fingerprint = chain(mark.fingerprint, at->time_since_epoch().count());
  return mark;
}

step_mark mark_step(std::string_view kind, const step_lines& part, const auto& detail) {
  return {part.id, chain(chain(hash_of_lines(part.lines), kind), detail)};
}

}  // namespace

digest digest_of(const customer_id& customer) {
  return chain(customer_seed, customer.text());
}

step_mark mark_of(const ship& request) {
  return mark_step("ship", request.part ? *request.part : step_lines{request.parcel.value()},
                   request.at.value_or(instant::min()).time_since_epoch().count());
}

step_mark mark_of(const cancel& request) {
  return dated(mark_step(request.restock ? "cancel" : "write off", request.part.value(),
                         std::int64_t{request.refund ? 1 : 0}),
               request.at);
}

step_mark mark_of(const return_goods& request) {
  return dated(mark_step(request.restock ? "return" : "scrap", request.part, request.warehouse), request.at);
}

step_mark mark_of(const unship& request) {
  return mark_step("unship", request.part, std::int64_t{0});
}

step_mark mark_of(const edit& request) {
  return mark_step("edit", request.wanted, std::int64_t{request.reopen ? 1 : 0});
}

digest digest_of(const reservation_id& id) {
  return digest_of_reservation(id.text());
}

digest digest_of_reservation(std::string_view id) {
  return chain(reservation_seed, id);
}

digest digest_of(const sku_name& sku, const change_id& id) {
  return chain(chain(change_seed, sku.text()), id.text());
}

digest digest_of(const sku_name& sku) {
  return digest_of_sku(sku.text());
}

digest digest_of_sku(std::string_view sku) {
  return chain(sku_seed, sku);
}

digest digest_of(const definition_key& key) {
  return chain(chain(chain(definition_seed, static_cast<std::int64_t>(key.kind)), key.name), key.id.text());
}

std::uint64_t fingerprint_of(const reserve& request) {
  std::uint64_t hash = hash_of_lines(request.lines);
  if (request.already_sold) hash = chain(hash, "already sold");
  hash = chain(hash, static_cast<std::int64_t>(request.state));
  hash = chain(chain(hash, request.channel), request.customer);
  if (!request.warehouses.empty()) hash = chain(chain(hash, "warehouses"), request.warehouses);
  if (request.one_warehouse) hash = chain(hash, "one warehouse");
  if (request.preorder) hash = chain(hash, "preorder");
  if (request.wait) hash = chain(chain(hash, "wait"), request.wait->count());
  return chain(hash, request.ttl.value_or(millis{0}).count());
}

std::uint64_t fingerprint_of(const put_cart& request) {
  std::uint64_t hash = chain(hash_of_lines(request.lines), "put");
  hash =
      chain(chain(chain(hash, request.channel), request.customer), request.ttl.value_or(millis{0}).count());
  if (request.warehouses) hash = chain(chain(hash, "warehouses"), *request.warehouses);
  for (const std::optional<bool> flag :
       {request.one_warehouse, request.preorder, std::optional{request.reopen}})
    hash = chain(hash, std::int64_t{!flag ? 0 : *flag ? 1 : 2});
  return hash;
}

std::uint64_t checksum_of(std::string_view bytes) {
  return chain(checksum_seed, bytes);
}

}  // namespace holdfast
