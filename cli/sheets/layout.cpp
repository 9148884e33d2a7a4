#include "holdfast/cli/sheets/layout.hpp"

#include <algorithm>
#include <span>

#include "holdfast/cli/sheets/headers.hpp"
#include "holdfast/cli/sheets/known_columns.hpp"
#include "holdfast/cli/sheets/limits.hpp"
#include "holdfast/cli/sheets/terminal.hpp"

namespace holdfast::sheets {
namespace {

using column_list = std::vector<std::size_t>;

/// A row, split in one way, as the header.
class header_candidate {
public:
  header_candidate(csv_dialect dialect, const csv_row& header, const sheet_options& options)
      : dialect_(dialect),
        header_(header),
        options_(&options),
        names_(header.cells),
        skus_(options.sku_column ? names_.called(*options.sku_column) : best_of(known::sku)),
        locations_(shopify_locations()),
        quantities_(options.quantity_column ? names_.called(*options.quantity_column) : best_quantities()) {}

  [[nodiscard]] bool is_from_amazon() const { return names_.has(known::of_amazon); }
  [[nodiscard]] bool has_amazon_prose() const { return is_from_amazon() && names_.has(known::amazon_prose); }
  [[nodiscard]] bool is_complete() const {
    return !skus_.empty() && !quantities_.empty() && skus_ != quantities_;
  }

  /// Higher is likelier: the first complete one, else the widest that has something of a header.
  [[nodiscard]] std::pair<int, std::int64_t> likelihood() const {
    if (is_complete()) return {2, -header_.number};
    const auto width = std::ssize(header_.cells) - std::ranges::count_if(header_.cells, &std::string::empty);
    return {width > 1 && (!skus_.empty() || !quantities_.empty()) ? 1 : 0, width};
  }

  [[nodiscard]] sheet_layout layout() const {
    if (!is_complete()) refuse_as_incomplete();
    sheet_layout found{.dialect = dialect_, .header = header_, .sku = only(skus_, "--sku-column")};
    found.has_sku_in_brackets = !options_->sku_column && skus_ == names_.among(known::product_label);
    found.has_column_per_location =
        !locations_.empty() && !(options_->quantity_column && options_->warehouse);
    found.quantities =
        quantities_ == locations_ ? locations_ : column_list{only(quantities_, "--quantity-column")};
    if (locations_.empty()) found.warehouse = warehouse_column();
    if (!options_->quantity_column) found.new_quantity = names_.first(known::new_quantity);
    if (names_.has("sourcecode")) found.status = names_.first("status");
    found.is_net = is_net();
    return found;
  }

private:
  [[nodiscard]] column_list best_of(std::span<const std::string_view> ranks) const {
    for (const std::string_view keys : ranks)
      if (column_list columns = names_.among(keys); !columns.empty()) return columns;
    return {};
  }

  /// In Shopify's export of available units, any column but its own is a location.
  [[nodiscard]] column_list shopify_locations() const {
    if (!names_.has("handle") || !names_.has("sku") || !names_.has("option1value hscode coo")) return {};
    const std::array quantity_names{known::physical_quantity, known::new_quantity, known::plain_quantity,
                                    known::net_quantity};
    if (!best_of(quantity_names).empty()) return {};
    const column_list own = names_.among(known::of_shopify_inventory);
    column_list columns;
    for (std::size_t at = 0; at < header_.cells.size(); ++at)
      if (!header_.cells[at].empty() && !std::ranges::binary_search(own, at)) columns.push_back(at);
    return columns;
  }

  /// Odoo's own name for the units on hand is `qty_available`.
  [[nodiscard]] column_list physical_quantities() const {
    const bool is_technical = names_.has("defaultcode");
    return names_.among(fmt::format("{} {}", known::physical_quantity, is_technical ? "qtyavailable" : ""));
  }

  [[nodiscard]] column_list best_quantities() const {
    if (!locations_.empty()) return locations_;
    column_list columns = physical_quantities();
    // Odoo exports 0 as the count of whatever nobody has counted.
    if (skus_ != names_.among(fmt::format("{} productinternalreference", known::product_label)))
      std::ranges::copy(names_.among(known::counted_quantity), std::back_inserter(columns));
    if (!columns.empty()) return columns;
    return best_of(std::array{known::new_quantity, known::plain_quantity, known::vague_quantity,
                              known::counted_quantity, known::net_quantity});
  }

  [[nodiscard]] std::optional<std::size_t> warehouse_column() const {
    const std::optional<std::string>& wanted = options_->warehouse_column;
    const column_list columns = wanted ? names_.called(*wanted) : best_of(known::warehouse);
    if (!columns.empty()) return only(columns, "--warehouse-column");
    if (!wanted || wanted->empty()) return std::nullopt;
    give_up("--warehouse-column {} is not among the headers: {}", shown(*wanted),
            header_listing(header_.cells));
  }

  [[nodiscard]] bool is_net() const {
    if (quantities_ == physical_quantities() || quantities_ == names_.among(known::counted_quantity))
      return false;
    const column_list available = names_.among(known::net_quantity);
    return !locations_.empty() || std::ranges::count(available, quantities_.front()) > 0 ||
           is_from_amazon() || names_.has(known::of_woocommerce) || names_.has(known::of_shopify_products);
  }

  [[nodiscard]] std::size_t only(const column_list& columns, std::string_view flag) const {
    if (columns.size() == 1) return columns.front();
    give_up("both {} and {} could be meant; choose with {}, or rename one", shown(header_.at(columns[0])),
            shown(header_.at(columns[1])), flag);
  }

  [[noreturn]] void refuse_as_incomplete() const {
    const std::optional<std::string>& wanted =
        skus_.empty() ? options_->sku_column : options_->quantity_column;
    const std::string missing = skus_.empty() ? "of SKUs" : "of quantities";
    give_up("found no column {}; name the columns with --sku-column and --quantity-column{}. Row {} has {}",
            wanted ? shown(*wanted) : missing,
            header_.cells.size() == 1 ? ", or what divides them with --separator" : "", header_.number,
            header_listing(header_.cells));
  }

  csv_dialect dialect_;
  csv_row header_;
  const sheet_options* options_;
  header_names names_;
  column_list skus_;
  column_list locations_;
  column_list quantities_;
};

std::vector<csv_row> first_rows(std::string_view start, csv_dialect dialect) {
  std::vector<csv_row> rows;
  csv_reader reader{dialect, [&](const csv_row& found) {
                      if (rows.size() < header_rows_max) rows.push_back(found);
                    }};
  try {
    reader.feed(start);
    reader.finish();
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch)
    // The separator may be the wrong one. If not, reading the whole file meets the same fault.
  }
  return rows;
}

}  // namespace

sheet_layout find_layout(std::string_view start, const sheet_options& options) {
  // Amazon's reports have tabs and no quoting, so that a product's name may start with a quote.
  std::vector<csv_dialect> dialects{{'\t', false}, {','}, {';'}, {'\t'}};
  if (options.separator) {
    dialects.resize(options.separator == '\t' ? 1 : 0);
    dialects.push_back({*options.separator});
  }

  std::optional<header_candidate> best;
  for (const csv_dialect dialect : dialects) {
    for (const csv_row& header : first_rows(start, dialect)) {
      header_candidate candidate{dialect, header, options};
      if (!dialect.has_quoting && !candidate.has_amazon_prose()) continue;
      if (!best || candidate.likelihood() > best->likelihood()) best = std::move(candidate);
    }
  }
  if (!best) give_up("nothing to import: the file is empty, or its first row leaves a quote open");
  return best->layout();
}

}  // namespace holdfast::sheets
