#pragma once

#include <optional>

#include "holdfast/base/rate_limit.hpp"
#include "holdfast/domain/commands/commands.hpp"

namespace holdfast {

/// The rate limits on new reservations and changes of carts. Nothing else is limited: a payment or a cancel
/// is never turned away here.
class admission {
public:
  admission(rate per_customer, rate per_channel, rate per_node);

  /// Spends a token of each limit, or of none: one customer's flood must not use up the channel's tokens.
  [[nodiscard]] std::optional<problem> admit(const std::optional<customer_id>& customer,
                                             const std::optional<channel_name>& channel,
                                             rate_limiter::duration now);

private:
  rate_limiter customers_;
  rate_limiter channels_;
  rate_limiter node_;
};

}  // namespace holdfast
