#pragma once

#include <boost/json/value.hpp>

#include "holdfast/cli/subcommands.hpp"

namespace holdfast::cli {

// What `explain` learns from a node, in the form that `--json` prints. Movements are oldest first.

/// `{stock, opening, movements, is_whole, holders, held_by_others, deliveries, waiters}`. Each movement has
/// the SKU's `balance` after it. Of a kit, only `{kit}`.
[[nodiscard]] boost::json::object story_of_sku(const explain_options& options);

/// `{reservation, movements, events, at_risk}`. Each movement has what the reservation `held` of that SKU
/// after it, and each event a `summary`. `at_risk` has the shortfalls that name the reservation.
[[nodiscard]] boost::json::object story_of_reservation(const explain_options& options);

}  // namespace holdfast::cli
