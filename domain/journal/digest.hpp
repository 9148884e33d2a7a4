#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string_view>

#include "holdfast/domain/commands/commands.hpp"

namespace holdfast {

// These hashes are stored, so they can never change.

/// The hash of a key. Two keys may share one, so it narrows a search and never ends it.
using digest = std::uint64_t;

[[nodiscard]] digest digest_of(const reservation_id& id);
[[nodiscard]] digest digest_of(const sku_name& sku, const change_id& id);
[[nodiscard]] digest digest_of(const sku_name& sku);
[[nodiscard]] digest digest_of(const customer_id& customer);
[[nodiscard]] digest digest_of(const definition_key& key);

/// The same from a view of the text.
[[nodiscard]] digest digest_of_reservation(std::string_view id);
[[nodiscard]] digest digest_of_sku(std::string_view sku);

/// Equal for two normalised requests that differ at most in their id and the order of their lines.
[[nodiscard]] std::uint64_t fingerprint_of(const reserve& request);
/// No `reserve` has the same.
[[nodiscard]] std::uint64_t fingerprint_of(const put_cart& request);

/// The same for a step with an id. A cancel must have its `part`, and a shipment that or its `parcel`.
[[nodiscard]] step_mark mark_of(const ship& request);
[[nodiscard]] step_mark mark_of(const cancel& request);
[[nodiscard]] step_mark mark_of(const return_goods& request);
[[nodiscard]] step_mark mark_of(const edit& request);
[[nodiscard]] step_mark mark_of(const unship& request);

[[nodiscard]] std::uint64_t checksum_of(std::string_view bytes);

/// Keys are spread over this many partitions, each of which one coordinator owns.
inline constexpr std::uint32_t partition_count = 256;

using partition_set = std::bitset<partition_count>;

[[nodiscard]] constexpr std::uint32_t partition_of(digest key) {
  return static_cast<std::uint32_t>(key % partition_count);
}

}  // namespace holdfast
