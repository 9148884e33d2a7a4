#pragma once

#include "holdfast/config/settings.hpp"
#include "holdfast/persistence/stock_mirror.hpp"
#include "holdfast/publisher/ledger_access.hpp"

namespace prometheus {
class Registry;
}

namespace holdfast {

/// Tells webhooks and Redis what the journal says. Each has a thread and a connection of its own, so none
/// waits for another, and no sale waits for any.
class publisher {
public:
  /// Enters new subscribers in the ledger, so make it before the node sells. Throws `storage_error`.
  /// `metrics` must outlive this.
  publisher(const settings& options, ledger_access ledger, prometheus::Registry& metrics);
  publisher(const publisher&) = delete;
  publisher& operator=(const publisher&) = delete;
  ~publisher();

  /// Null without Redis.
  [[nodiscard]] stock_mirror* mirror() const;

  /// Keeps each subscriber's place, so the ledger must still take writes. A check of the mirror gives up.
  void stop();

private:
  struct parts;
  std::unique_ptr<parts> parts_;
};

}  // namespace holdfast
