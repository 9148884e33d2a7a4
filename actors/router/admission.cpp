#include "holdfast/actors/router/admission.hpp"

#include <array>

namespace holdfast {

admission::admission(rate per_customer, rate per_channel, rate per_node)
    : customers_(per_customer, limited_customers_max),
      channels_(per_channel, limited_channels_max),
      node_(per_node, 2) {}

std::optional<problem> admission::admit(const std::optional<customer_id>& customer,
                                        const std::optional<channel_name>& channel,
                                        rate_limiter::duration now) {
  struct limit {
    rate_limiter& tokens;
    const std::string* key;
    std::string_view subject;
  };
  static const std::string whole_node;
  const std::array limits{limit{customers_, customer ? &customer->text() : nullptr, "customer"},
                          limit{channels_, channel ? &channel->text() : nullptr, "channel"},
                          limit{node_, &whole_node, "node"}};

  for (const limit& each : limits) {
    if (each.key == nullptr) continue;
    if (const auto wait = std::chrono::ceil<millis>(each.tokens.wait_for(*each.key, now));
        wait > millis::zero()) {
      problem refused =
          refusal(problem_code::rate_limited, "too many new reservations for this {}; wait {} ms",
                  each.subject, wait.count());
      refused.retry_after = wait;
      return refused;
    }
  }
  for (const limit& each : limits) {
    if (each.key != nullptr) each.tokens.spend(*each.key, now);
  }
  return std::nullopt;
}

}  // namespace holdfast
