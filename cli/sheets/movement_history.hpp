#pragma once

#include <functional>

#include "holdfast/cli/sheets/export.hpp"
#include "holdfast/cli/sheets/patient_client.hpp"

namespace holdfast::sheets {

using item_visitor = std::function<void(const boost::json::value&)>;

/// Visits the movements that happened in the period of `options`, in the ledger's order and as the API shows
/// them. What is archived comes from the archive if there is one, and else as balances brought forward.
void read_movements(patient_client& node, const export_options& options, const item_visitor& visit);

/// Visits the levels of each stock as of `options.as_of`, in SKU order.
void read_past_levels(patient_client& node, export_options options, const item_visitor& visit);

}  // namespace holdfast::sheets
