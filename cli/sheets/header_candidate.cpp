#include "holdfast/cli/sheets/header_candidate.hpp"

#include <algorithm>

#include "holdfast/cli/sheets/cells.hpp"
#include "holdfast/cli/sheets/known_columns.hpp"
#include "holdfast/cli/sheets/quantity.hpp"
#include "holdfast/cli/sheets/shop_exports.hpp"
#include "holdfast/cli/sheets/terminal.hpp"

namespace holdfast::sheets {

header_candidate::header_candidate(const sheet_row& header, const sheet_options& options)
    : header_(header),
      options_(&options),
      names_(header.cells),
      skus_(options.sku_column ? names_.called(*options.sku_column) : best_skus()),
      locations_(location_columns(names_)) {
  for (const std::string& wanted : options.quantity_columns) quantities_.push_back(names_.called(wanted));
  if (quantities_.empty()) quantities_.push_back(best_quantities());
}

std::int64_t header_candidate::width() const {
  return std::ssize(header_.cells) - std::ranges::count_if(header_.cells, &std::string::empty);
}

bool header_candidate::is_complete() const {
  return width() > 1 && !skus_.empty() && std::ranges::none_of(quantities_, [&](const column_list& columns) {
           return columns.empty() || columns == skus_;
         });
}

std::tuple<int, std::int64_t, std::int64_t> header_candidate::likelihood() const {
  if (is_complete()) return {2, -header_.number, width()};
  return {width() > 1 && (!skus_.empty() || !quantities_.front().empty()) ? 1 : 0, width(), 0};
}

sheet_layout header_candidate::layout(std::span<const sheet_row> first_rows) const {
  if (!is_complete()) refuse_as_incomplete();
  sheet_layout found{.header = header_, .sku = only(skus_, "--sku-column")};
  found.has_sku_in_brackets = !options_->sku_column && names_.is(found.sku, known::product_label);
  found.quantities = options_->quantity_columns.empty() ? found_sources() : named_sources();
  if (locations_.empty() || options_->warehouse_column)
    found.warehouse = warehouse_column(found.quantities.front().warehouse.has_value());
  add_particulars(found, names_, first_rows);
  return found;
}

header_candidate::column_list header_candidate::best_of(std::span<const std::string_view> ranks) const {
  for (const std::string_view keys : ranks)
    if (column_list columns = names_.among(keys); !columns.empty()) return columns;
  return {};
}

header_candidate::column_list header_candidate::best_skus() const {
  if (column_list columns = best_of(known::sku); !columns.empty() || is_from_ebay(names_)) return columns;
  // An item's number may be a marketplace's own, so any header that speaks of a SKU puts it in doubt.
  column_list columns = best_of(known::likely_sku);
  for (const std::size_t rival : names_.containing("sku"))
    if (!columns.empty() && std::ranges::count(columns, rival) == 0) columns.push_back(rival);
  return columns;
}

header_candidate::column_list header_candidate::best_quantities() const {
  if (!locations_.empty()) return {locations_.front().column};
  // Odoo's own name for the units on hand is `qty_available`.
  column_list columns = names_.among(
      fmt::format("{} {}", known::physical_quantity, names_.has("defaultcode") ? "qtyavailable" : ""));
  // Odoo exports 0 as the count of whatever nobody has counted.
  if (skus_ != names_.among(fmt::format("{} productinternalreference", known::product_label)))
    std::ranges::copy(names_.among(known::counted_quantity), std::back_inserter(columns));
  if (!columns.empty()) return columns;
  return best_of(std::array{known::new_quantity, known::plain_quantity, known::vague_quantity,
                            known::counted_quantity, known::net_quantity});
}

std::vector<quantity_source> header_candidate::found_sources() const {
  if (!locations_.empty()) return locations_;
  const std::size_t column = only(quantities_.front(), "--quantity-column");
  if (const auto order = names_.first(known::of_orders); order && names_.is(column, known::plain_quantity)) {
    give_up(
        "beside {}, {} looks like units ordered, not stock; if it is stock, name it with --quantity-column",
        shown(header_.at(*order)), shown(header_.at(column)));
  }
  const std::optional<std::size_t> recount = names_.first(known::new_quantity);
  return {{.column = column, .recount = recount != column ? recount : std::nullopt}};
}

std::vector<quantity_source> header_candidate::named_sources() const {
  const bool has_several = quantities_.size() > 1;
  std::vector<quantity_source> sources;
  for (const column_list& columns : quantities_) {
    quantity_source source{only(columns, "--quantity-column")};
    const std::string_view header = header_.at(source.column);
    if (std::ranges::count(sources, source.column, &quantity_source::column) > 0)
      give_up("--quantity-column names {} twice", shown(header));
    const auto location = std::ranges::find(locations_, source.column, &quantity_source::column);
    if (has_several || (location != locations_.end() && !options_->warehouse))
      source.warehouse = location != locations_.end() ? *location->warehouse : unguarded(header);
    sources.push_back(std::move(source));
  }
  // Numbers fit any row, so the first count would be lost as the header.
  const bool is_by_number = std::ranges::all_of(options_->quantity_columns, is_column_number) &&
                            options_->sku_column && is_column_number(*options_->sku_column);
  const std::string_view first = header_.at(sources.front().column);
  if (is_by_number && read_quantity(first, {}).is != quantity_cell::reading::text && best_skus() != skus_) {
    give_up("row {} has {} where the header of the quantities belongs; add a row of headers", header_.number,
            shown(first));
  }
  return sources;
}

std::optional<std::size_t> header_candidate::warehouse_column(bool has_column_per_location) const {
  const std::optional<std::string>& wanted = options_->warehouse_column;
  if (wanted ? wanted->empty() : has_column_per_location) return std::nullopt;
  if (has_column_per_location)
    give_up("--warehouse-column does not fit: each column of quantities is a warehouse of its own");
  const column_list columns = wanted ? names_.called(*wanted) : best_of(known::warehouse);
  if (!columns.empty()) return only(columns, "--warehouse-column");
  if (!wanted) return std::nullopt;
  give_up("--warehouse-column {} is not among the headers: {}", shown(*wanted),
          header_listing(header_.cells));
}

std::size_t header_candidate::only(const column_list& columns, std::string_view flag) const {
  if (columns.size() == 1) return columns.front();
  give_up("both {} ('#{}') and {} ('#{}') could be meant; choose with {}, by header or by number",
          shown(header_.at(columns[0])), columns[0] + 1, shown(header_.at(columns[1])), columns[1] + 1, flag);
}

void header_candidate::refuse_as_incomplete() const {
  std::string missing = "of quantities";
  for (std::size_t at = 0; at < options_->quantity_columns.size(); ++at)
    if (quantities_[at].empty()) missing = shown(options_->quantity_columns[at]);
  if (skus_.empty()) missing = options_->sku_column ? shown(*options_->sku_column) : "of SKUs";
  const bool may_be_undivided = header_.cells.size() == 1 && header_.kinds.empty();
  give_up("found no column {}; name the columns with --sku-column and --quantity-column{}. Row {} has {}",
          missing,
          may_be_undivided ? ", or what divides them with --separator"
                           : " (once for each warehouse that has its own)",
          header_.number, header_listing(header_.cells));
}

}  // namespace holdfast::sheets
