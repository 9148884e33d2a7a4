#pragma once

#include <string>
#include <vector>

#include "holdfast/config/settings.hpp"

// What the ledger, the metrics and the API call those who follow the journal.

namespace holdfast {

inline constexpr const char* mirror_subscriber = "redis:stock";
inline constexpr const char* stream_subscriber = "redis:events";

[[nodiscard]] inline std::string subscriber_name(const webhook_settings& hook) {
  return "webhook:" + hook.name;
}

[[nodiscard]] inline std::vector<std::string> subscriber_names(const settings& options) {
  std::vector<std::string> names;
  if (options.redis) names = {mirror_subscriber, stream_subscriber};
  for (const webhook_settings& hook : options.webhooks) names.push_back(subscriber_name(hook));
  return names;
}

}  // namespace holdfast
