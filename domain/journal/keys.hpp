#pragma once

#include <optional>
#include <variant>

#include "holdfast/domain/journal/batch_entry.hpp"
#include "holdfast/domain/journal/digest.hpp"

namespace holdfast {

struct change_key {
  sku_name sku;
  change_id id;

  friend bool operator==(const change_key&, const change_key&) = default;
};

/// What a command is about. Commands on one key are applied in the order in which they arrived.
using record_key = std::variant<reservation_id, change_key, definition_key>;

/// The command must have a key: only queries, which no coordinator sees, have none.
[[nodiscard]] record_key key_of(const command& request);

[[nodiscard]] digest digest_of(const record_key& key);

/// The digest of the command's key, if it has one.
[[nodiscard]] std::optional<digest> key_digest_of(const command& request);

/// All that the ledger keeps of an archived key. No two keys will share both hashes.
struct key_print {
  digest key = 0;
  std::uint64_t check = 0;

  [[nodiscard]] std::uint64_t sum() const { return key + check; }

  friend bool operator==(const key_print&, const key_print&) = default;
};

[[nodiscard]] key_print print_of(const record_key& key);

[[nodiscard]] bool is_stored_under(const record& stored, const record_key& key);

}  // namespace holdfast
