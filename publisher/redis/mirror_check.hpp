#pragma once

#include <stop_token>

#include "holdfast/config/integrations.hpp"
#include "holdfast/persistence/stock_mirror.hpp"
#include "holdfast/publisher/ledger_access.hpp"

namespace holdfast::redis {

/// `ledger` must outlive it.
[[nodiscard]] std::unique_ptr<stock_mirror> make_mirror_check(const redis_address& where,
                                                              const ledger_access& ledger,
                                                              std::stop_token stop);

}  // namespace holdfast::redis
