#pragma once

#include "holdfast/config/integrations.hpp"
#include "holdfast/publisher/ledger_access.hpp"
#include "holdfast/publisher/subscriber.hpp"

namespace holdfast::redis {

/// Keeps a hash for each SKU. `ledger` and `db` must outlive the subscriber.
[[nodiscard]] std::unique_ptr<subscriber> open_mirror_feed(const redis_address& where,
                                                           const ledger_access& ledger, sql::connection& db,
                                                           position reached);

}  // namespace holdfast::redis
