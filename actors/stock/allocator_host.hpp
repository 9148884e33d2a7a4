#pragma once

#include <vector>

#include "holdfast/actors/steady_time.hpp"
#include "holdfast/config/settings.hpp"
#include "holdfast/messages/links.hpp"

namespace holdfast {

/// What an allocator needs of its quota manager.
class allocator_host {
public:
  virtual ~allocator_host() = default;

  [[nodiscard]] virtual links& network() const = 0;
  [[nodiscard]] virtual const settings& rules() const = 0;
  [[nodiscard]] virtual steady_time now() const = 0;

  /// The nodes on which buckets may lie, this one first.
  [[nodiscard]] virtual const std::vector<node_number>& sites() const = 0;

  /// Asks the writer for the SKU under a new epoch, for `allocator::on_loaded`.
  virtual void load(const sku_name& sku) = 0;

  /// Sends a coordinator what was granted from an allocator's own pile.
  virtual void grant_to(node_number coordinator, units_taken taken) = 0;

  /// On this node.
  [[nodiscard]] virtual any_address start_bucket(const sku_name& sku) = 0;
  virtual void retire_bucket(any_address bucket) = 0;
};

}  // namespace holdfast
