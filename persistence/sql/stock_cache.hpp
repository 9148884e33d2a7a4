#pragma once

#include <memory>
#include <span>

#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/domain/journal/digest.hpp"
#include "holdfast/domain/journal/working_set.hpp"
#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::sql {

/// Any change to a SKU's rows or sales changes this.
struct ledger_version {
  position head = 0;
  std::int64_t revision = 0;
  std::int64_t generation = 0;

  friend bool operator==(const ledger_version&, const ledger_version&) = default;
};

/// SKUs as a connection's own transactions left them, for as long as nobody else has written. Reading its
/// rows would be half the cost of an order on a wide catalogue.
///
/// A transaction borrows what it works on, and returns it once it has committed. One that fails thus leaves
/// nothing here that could be wrong.
class stock_cache {
public:
  /// To be called first in each transaction.
  [[nodiscard]] ledger_version check(connection& db);

  /// Opens those of `skus` that exist, from here or else from their rows.
  void lend(connection& db, std::span<const sku_name> skus, working_set& open);

  /// `committed` is the ledger's version after the transaction.
  void take_back(working_set& open, ledger_version committed);

  void forget(const sku_name& sku) { stocks_.erase(digest_of(sku)); }
  void clear() { stocks_ = decltype(stocks_){}; }

private:
  ledger_version version_;
  /// Null while it is lent. SKUs that share a digest displace each other.
  boost::unordered_flat_map<digest, std::unique_ptr<sku_stock>> stocks_;
};

}  // namespace holdfast::sql
