#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "holdfast/domain/names.hpp"
#include "holdfast/domain/values.hpp"

namespace holdfast {

enum class problem_code : std::uint8_t {
  invalid,
  too_large,
  unauthorized,
  forbidden,
  unknown_sku,
  unknown_reservation,
  not_found,
  sold_out,
  expired,
  cancelled,
  refund_due,
  wrong_state,
  too_many,
  not_on_hand,
  over_allocated,
  sale_not_open,
  sale_closed,
  limit_reached,
  /// The ledger has gone back in time since the cursor was given out.
  cursor_lost,
  id_reused,
  rate_limited,
  /// This attempt changed nothing.
  busy,
  /// The change may or may not be in the ledger. Sending the same request again tells which.
  unknown_outcome,
  unknown_warehouse,
  /// The reservation is on the wait-list, and holds nothing yet.
  waiting,
  /// The id was used, and its history has left the ledger.
  archived,
};

[[nodiscard]] std::string_view to_text(problem_code code);

/// The HTTP status of a code. Every way in sorts refusals by it.
[[nodiscard]] int status_of(problem_code code);

struct shortage {
  sku_name sku;
  units requested = 0;
  units sellable = 0;

  friend bool operator==(const shortage&, const shortage&) = default;
};

/// Why a command was refused.
struct problem {
  problem_code code = problem_code::invalid;
  std::string detail;
  /// With `sold_out`: every SKU that was short.
  std::vector<shortage> shortages;
  /// With `rate_limited`: how long until the request would be let in.
  millis retry_after{};
  /// With `waiting`: 1 is next.
  std::int64_t place = 0;
};

template <class... Arguments>
[[nodiscard]] problem refusal(problem_code code, fmt::format_string<Arguments...> detail,
                              Arguments&&... arguments) {
  return {code, fmt::format(detail, std::forward<Arguments>(arguments)...)};
}

/// There must be at least one.
[[nodiscard]] problem sold_out(std::vector<shortage> shortages);
[[nodiscard]] problem unknown_sku(const sku_name& sku);
[[nodiscard]] problem damaged_sku(const sku_name& sku);
[[nodiscard]] problem unknown_reservation(const reservation_id& id);
/// `kind` is "warehouse", "kit" or "sale".
[[nodiscard]] problem undefined(std::string_view kind, std::string_view name);
[[nodiscard]] problem unknown_sale(const sale_name& sale);

}  // namespace holdfast
