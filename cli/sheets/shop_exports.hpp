#pragma once

#include <span>
#include <vector>

#include "holdfast/cli/sheets/headers.hpp"
#include "holdfast/cli/sheets/layout.hpp"

namespace holdfast::sheets {

// What is particular to one system's export. Each is known by columns that only that system writes.

/// The columns of an export that has one for each location: Shopify's, Loyverse's or Square's. Else none.
[[nodiscard]] std::vector<quantity_source> location_columns(const header_names& names);

/// eBay's item numbers stand for listings, and are no SKUs.
[[nodiscard]] bool is_from_ebay(const header_names& names);

/// Amazon's reports of this kind have no quoting, so that a product's name may start with a quote.
[[nodiscard]] bool has_amazon_prose(const header_names& names);

/// Adds the columns that change what a row's quantity means, and whether it is net of open orders.
/// `first_rows` are those at the start of the file.
void add_particulars(sheet_layout& layout, const header_names& names, std::span<const sheet_row> first_rows);

}  // namespace holdfast::sheets
