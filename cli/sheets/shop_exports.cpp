#include "holdfast/cli/sheets/shop_exports.hpp"

#include <algorithm>

#include <boost/algorithm/string/predicate.hpp>

#include "holdfast/cli/sheets/cells.hpp"
#include "holdfast/cli/sheets/known_columns.hpp"

namespace holdfast::sheets {
namespace {

/// In Shopify's export of available units, any column but its own, and a shop's notes, is a location.
std::vector<quantity_source> shopify_locations(const header_names& names) {
  if (!names.has("handle") || !names.has("sku") || !names.has("hscode coo")) return {};
  for (const std::string_view keys : {known::physical_quantity, known::new_quantity, known::plain_quantity,
                                      known::net_quantity, known::never_a_location}) {
    if (names.has(keys)) return {};
  }
  const std::vector<std::size_t> own =
      names.among(std::string{known::of_shopify_inventory} + " note notes remark remarks comment comments");
  std::vector<quantity_source> locations;
  for (std::size_t at = 0; at < names.cells().size(); ++at) {
    if (names.cells()[at].empty() || std::ranges::binary_search(own, at)) continue;
    locations.push_back({.column = at, .warehouse = std::string{unguarded(names.cells()[at])}});
  }
  return locations;
}

/// The columns whose header has a location's name between `before` and `after`.
std::vector<quantity_source> named_between(const header_names& names, std::string_view before,
                                           std::string_view after) {
  std::vector<quantity_source> locations;
  for (std::size_t at = 0; at < names.cells().size(); ++at) {
    std::string_view header = names.cells()[at];
    if (!boost::istarts_with(header, before) || !header.ends_with(after)) continue;
    header.remove_prefix(before.size());
    header.remove_suffix(after.size());
    locations.push_back({.column = at, .warehouse = std::string{trimmed(header)}});
  }
  return locations;
}

std::vector<quantity_source> loyverse_locations(const header_names& names) {
  return names.has("handle trackstock") ? named_between(names, "In stock [", "]")
                                        : std::vector<quantity_source>{};
}

std::vector<quantity_source> square_locations(const header_names& names) {
  if (!names.has("token referencehandle variationname")) return {};
  std::vector<quantity_source> locations = named_between(names, "Current Quantity ", "");
  for (const quantity_source& recount : named_between(names, "New Quantity ", "")) {
    const auto current = std::ranges::find(locations, recount.warehouse, &quantity_source::warehouse);
    if (current != locations.end()) current->recount = recount.column;
  }
  return locations;
}

bool is_from_etsy(const header_names& names) {
  return names.has(known::of_etsy) || (names.has("currencycode") && names.has("tags materials"));
}

/// WooCommerce translates its headers. In any language the stock follows the question "In stock?", and the
/// products' types stay English.
bool is_from_woocommerce(const sheet_layout& layout, const header_names& names,
                         std::span<const sheet_row> first_rows) {
  if (names.has(known::of_woocommerce)) return true;
  const std::size_t stock = layout.quantities.front().column;
  const std::string_view before = stock > 0 ? layout.header.at(stock - 1) : "";
  if (before.ends_with('?') || before.ends_with("？") || before.ends_with("؟")) return true;
  return names.first("id") == 0 && std::ranges::any_of(first_rows, [](const sheet_row& row) {
           const std::string_view type = row.at(1).substr(0, row.at(1).find(','));
           return type == "simple" || type == "variable" || type == "variation";
         });
}

bool is_net(const sheet_layout& layout, const header_names& names, std::span<const sheet_row> first_rows) {
  const std::size_t column = layout.quantities.front().column;
  // Odoo's own name for the units on hand is `qty_available`.
  if (names.is(column, known::physical_quantity) || names.is(column, known::counted_quantity) ||
      (names.is(column, "qtyavailable") && names.has("defaultcode"))) {
    return false;
  }
  return names.is(column, known::net_quantity) || names.has(known::of_amazon) ||
         names.has(known::of_shopify_products) || !shopify_locations(names).empty() || is_from_ebay(names) ||
         is_from_etsy(names) || is_from_woocommerce(layout, names, first_rows);
}

}  // namespace

std::vector<quantity_source> location_columns(const header_names& names) {
  for (const auto recognise : {loyverse_locations, square_locations, shopify_locations})
    if (std::vector<quantity_source> locations = recognise(names); !locations.empty()) return locations;
  return {};
}

bool is_from_ebay(const header_names& names) {
  return names.has("itemnumber itemid") && names.has(known::of_ebay);
}

bool has_amazon_prose(const header_names& names) {
  return names.has(known::of_amazon) && names.has(known::amazon_prose);
}

void add_particulars(sheet_layout& layout, const header_names& names, std::span<const sheet_row> first_rows) {
  for (quantity_source& source : layout.quantities) {
    if (names.is(source.column, "onhand onhandcurrent onhandnew"))
      source.unsellable = names.first("unavailable unavailablenoteditable");
    if (names.is(source.column, "afnwarehousequantity afntotalquantity"))
      source.unsellable = names.first("afnunsellablequantity");
  }
  if (names.has("sourcecode")) layout.status = names.first("status");
  if (names.has("handle")) layout.tracking = names.first("trackstock");
  if (names.has(known::of_amazon)) layout.condition = names.first(known::amazon_condition);
  if (is_from_ebay(names)) layout.variations = names.first("variationdetails");
  layout.has_sku_lists = is_from_etsy(names);
  layout.is_net = is_net(layout, names, first_rows);
}

}  // namespace holdfast::sheets
