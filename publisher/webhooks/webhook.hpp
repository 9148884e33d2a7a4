#pragma once

#include "holdfast/config/integrations.hpp"
#include "holdfast/persistence/sql/connection.hpp"
#include "holdfast/publisher/subscriber.hpp"

namespace holdfast {

/// Posts the events after `reached`, each until it is accepted. `db` must outlive the subscriber.
[[nodiscard]] std::unique_ptr<subscriber> open_webhook(const webhook_settings& hook, sql::connection& db,
                                                       position reached);

}  // namespace holdfast
