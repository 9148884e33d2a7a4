#pragma once

#include "holdfast/config/integrations.hpp"
#include "holdfast/persistence/sql/connection.hpp"
#include "holdfast/publisher/subscriber.hpp"

namespace holdfast::redis {

/// Appends events to a stream that keeps about `length` of them. `db` must outlive the subscriber.
[[nodiscard]] std::unique_ptr<subscriber> open_event_stream(const redis_address& where, std::int64_t length,
                                                            sql::connection& db, position reached);

}  // namespace holdfast::redis
