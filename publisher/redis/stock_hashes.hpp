#pragma once

#include "holdfast/persistence/sql/stock_reader.hpp"
#include "holdfast/publisher/ledger_access.hpp"
#include "holdfast/publisher/redis/client.hpp"

namespace holdfast::redis {

inline constexpr std::string_view stock_key_prefix = "holdfast:stock:";
inline constexpr std::size_t skus_per_pipeline = 500;

using hash_fields = std::map<std::string, std::string>;

/// What a SKU's hash should hold.
struct mirrored_sku {
  sku_name sku;
  /// The journal's end, then the time, when it was read. A later version sorts after an earlier one.
  std::string version;
  /// Empty if the ledger has no such SKU.
  hash_fields fields;
  /// When a quota ends, which changes the figures without an entry in the journal.
  std::optional<instant> changes_at;
};

/// The hashes `holdfast:stock:SKU`, and the ledger that they come from. Everything throws `storage_error`.
class stock_hashes {
public:
  /// All three must outlive this.
  stock_hashes(client& server, sql::connection& db, const ledger_access& ledger)
      : server_(server), db_(db), ledger_(ledger) {}

  /// The ledger's next SKUs.
  [[nodiscard]] std::vector<sku_name> skus_after(const sku_name& after);

  [[nodiscard]] std::vector<mirrored_sku> read_ledger(std::span<const sku_name> skus);
  [[nodiscard]] std::vector<hash_fields> read_redis(std::span<const sku_name> skus);

  /// Copies the SKUs to Redis, and returns what it read.
  std::vector<mirrored_sku> refresh(std::span<const sku_name> skus);

  /// Writes each unless Redis has a later version, other than the one in `replaceable`, which may be empty.
  /// Returns the later versions.
  std::map<sku_name, std::string> store(const std::vector<mirrored_sku>& skus,
                                        const std::map<sku_name, std::string>& replaceable = {});

private:
  client& server_;
  sql::connection& db_;
  const ledger_access& ledger_;
  sql::stock_reader stocks_;
};

}  // namespace holdfast::redis
