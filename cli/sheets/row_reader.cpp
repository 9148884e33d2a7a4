#include "holdfast/cli/sheets/row_reader.hpp"

#include <algorithm>
#include <utility>

#include <boost/algorithm/string/predicate.hpp>

#include "holdfast/cli/sheets/cells.hpp"
#include "holdfast/cli/sheets/terminal.hpp"
#include "holdfast/domain/commands/validation.hpp"
#include "holdfast/domain/limits.hpp"

namespace holdfast::sheets {
namespace {

using reading = quantity_cell::reading;

/// Why a workbook's cell holds neither a name nor a quantity.
std::optional<std::string> fault_in_cell(const sheet_row& cells, std::size_t column) {
  const cell_kind kind = cells.kind_at(column);
  if (kind == cell_kind::date) return "a date; format the column as text, and fill it again";
  if (kind == cell_kind::uncalculated)
    return "a formula without its result; open the workbook in a spreadsheet, and save it";
  if (kind == cell_kind::error) return "the error " + shown(cells.at(column));
  return std::nullopt;
}

std::optional<std::string> fault_in_name_cell(const sheet_row& cells, std::size_t column) {
  if (cells.kind_at(column) != cell_kind::decorated_number) return fault_in_cell(cells, column);
  return "a number that its format shows as something else; save the sheet as CSV, which has what is shown";
}

std::optional<std::string> fault_in_quantity(const sheet_row& cells, std::size_t column,
                                             quantity_cell amount) {
  if (amount.is != reading::too_large && amount.is != reading::fraction && amount.is != reading::text)
    return std::nullopt;
  if (const auto fault = fault_in_cell(cells, column)) return "the quantity is " + *fault;
  const std::string_view cell = cells.at(column);
  if (amount.is == reading::too_large)
    return fmt::format("{} is more than {}", shown(cell), fmt::group_digits(quantity_max));
  if (amount.is == reading::fraction) return shown(cell) + " is not a whole number";
  const bool is_numeric = cell.find_first_not_of("0123456789.,") == std::string_view::npos;
  return shown(cell) + " is not a number" + (is_numeric ? ", unless --decimal-mark says otherwise" : "");
}

/// A file that is read without quoting has rows of one width, unless a spreadsheet has put a tab or a line's
/// end within quotes. The rest of that cell would pass for another cell, or for a SKU.
void refuse_split_cell(const sheet_row& cells, const sheet_row& header) {
  const auto leaves_quote_open = [](const std::string& cell) { return cell.rfind('"') == 0; };
  if (cells.cells.size() != header.cells.size() && std::ranges::any_of(cells.cells, leaves_quote_open)) {
    give_up("row {} has a tab or a line break within a cell; take it out, or save the sheet as CSV",
            cells.number);
  }
}

}  // namespace

row_reader::row_reader(stock_sheet& sheet, const sheet_options& options)
    : sheet_(sheet), layout_(sheet.layout), options_(options), decimal_mark_(options.decimal_mark) {
  // Semicolons, and text in a workbook, come from the lands of both marks.
  if (!decimal_mark_ && layout_.dialect && layout_.dialect->separator != ';') decimal_mark_ = '.';
}

void row_reader::read(const sheet_row& cells) {
  if (layout_.dialect && !layout_.dialect->has_quoting) refuse_split_cell(cells, layout_.header);
  if (const std::optional<remark> reason = reason_to_skip(cells)) {
    const std::string separator{layout_.dialect.value_or(csv_dialect{}).separator};
    return sheet_.remarks.add(*reason, cells.number,
                              [&] { return shown(fmt::format("{}", fmt::join(cells.cells, separator))); });
  }
  for (const quantity_source& source : layout_.quantities) read_count(cells, source);
}

std::string_view row_reader::sku_in(const sheet_row& cells) const {
  const std::string_view cell = cells.at(layout_.sku);
  if (!layout_.has_sku_in_brackets) return unguarded(cell);
  const std::size_t end = cell.ends_with(']') ? std::min(cell.find("] "), cell.size() - 1) : cell.find("] ");
  return cell.starts_with('[') && end != std::string_view::npos ? cell.substr(1, end - 1) : "";
}

std::string_view row_reader::warehouse_in(const sheet_row& cells, const quantity_source& source) const {
  if (source.warehouse) return *source.warehouse;
  const std::string_view named = layout_.warehouse ? unguarded(cells.at(*layout_.warehouse)) : "";
  if (!named.empty()) return named;
  return options_.warehouse ? *options_.warehouse : std::string_view{"main"};
}

quantity_cell row_reader::quantity_in(const sheet_row& cells, std::size_t column) const {
  const cell_kind kind = cells.kind_at(column);
  if (kind == cell_kind::number || kind == cell_kind::decorated_number)
    return read_quantity(cells.at(column), '.');
  // The row above has those units.
  if (kind == cell_kind::merged) return {reading::absent};
  if (kind != cell_kind::text) return {reading::text};
  const quantity_cell amount = read_quantity(cells.at(column), decimal_mark_);
  if (amount.is != reading::ambiguous) return amount;
  give_up(
      "row {}: the mark in {} may set off thousands or decimals; pass --decimal-mark , or --decimal-mark .",
      cells.number, shown(cells.at(column)));
}

std::optional<remark> row_reader::reason_to_skip(const sheet_row& cells) const {
  const auto cell = [&](std::optional<std::size_t> column) { return column ? cells.at(*column) : ""; };
  const auto repeats_header = [&](std::size_t column) { return cell(column) == layout_.header.at(column); };
  if (sku_in(cells).empty()) return remark::no_sku;
  if (labels_a_total(cell(layout_.sku)) || cell(layout_.variations).find(';') != std::string_view::npos ||
      (repeats_header(layout_.sku) && repeats_header(layout_.quantities.front().column))) {
    return remark::not_an_item;
  }
  if (cell(layout_.tracking) == "N") return remark::not_stocked;
  if (!cell(layout_.condition).empty() && !boost::iequals(cell(layout_.condition), "sellable"))
    return remark::unsellable_row;
  return std::nullopt;
}

bool row_reader::is_out_of_stock(const sheet_row& cells) const {
  if (!layout_.status) return false;
  const quantity_cell status = quantity_in(cells, *layout_.status);
  return status.is == reading::whole && status.value == 0;
}

std::optional<std::string> row_reader::fault_in(const sheet_row& cells, const listed_count& listed) const {
  // Else an unquoted 1,200 would be read as 1.
  for (std::size_t at = layout_.header.cells.size(); layout_.dialect && at < cells.cells.size(); ++at) {
    if (cells.at(at).empty()) continue;
    return fmt::format("{} lies past the last header; does a cell lack its quotes?", shown(cells.at(at)));
  }
  if (is_rounded_number(cells.at(layout_.sku)))
    return "a spreadsheet has rounded this SKU; format the column as text, and fill it again";
  if (layout_.has_sku_lists && listed.sku.find(',') != std::string_view::npos)
    return "Etsy gives these SKUs one quantity for all; give each a row with its own";
  if (const auto fault = fault_in_name_cell(cells, layout_.sku)) return "the SKU is " + *fault;
  if (const auto fault = layout_.warehouse ? fault_in_name_cell(cells, *layout_.warehouse) : std::nullopt)
    return "the warehouse is " + *fault;
  if (const auto fault = fault_in_name(listed.sku)) return "the SKU " + *fault;
  if (const auto fault = fault_in_name(listed.warehouse)) return "the warehouse " + *fault;
  return std::nullopt;
}

void row_reader::read_count(const sheet_row& cells, const quantity_source& source) {
  const std::size_t column =
      source.recount && !cells.at(*source.recount).empty() ? *source.recount : source.column;
  const bool is_sold_out = is_out_of_stock(cells);
  const quantity_cell amount = is_sold_out ? quantity_cell{reading::whole} : quantity_in(cells, column);
  listed_count listed{sku_in(cells), warehouse_in(cells, source), amount.value, cells.number};
  if (amount.is == reading::absent) return note(remark::no_quantity, listed);
  if (amount.is == reading::not_stocked) return note(remark::not_stocked, listed);

  if (std::exchange(last_judged_row_, cells.number) != cells.number) ++sheet_.rows_with_quantity;
  if (const auto fault = fault_in(cells, listed)) return reject(listed, *fault);
  if (const auto fault = fault_in_quantity(cells, column, amount)) return reject(listed, *fault);
  if (source.unsellable) {
    const quantity_cell unsellable = quantity_in(cells, *source.unsellable);
    if (const auto fault = fault_in_quantity(cells, *source.unsellable, unsellable))
      return reject(listed, *fault);
    if (const units left_out = std::min(unsellable.value, amount.value); left_out > 0) {
      listed.on_hand -= left_out;
      note(remark::unsellable, listed, fmt::format(": {} of {}", left_out, amount.value));
    }
  }
  if (is_sold_out) note(remark::out_of_stock, listed);
  // In a sum, a negative lot offsets the others.
  if (amount.is == reading::negative && !options_.sums_repeats) {
    note(remark::negative, listed, ": " + shown(cells.at(column)));
    listed.on_hand = 0;
  }
  if (layout_.warehouse && !options_.warehouse && cells.at(*layout_.warehouse).empty())
    note(remark::no_warehouse, listed);
  sheet_.counts.push_back(stored(listed));
}

void row_reader::note(remark kind, const listed_count& listed, const std::string& detail) {
  sheet_.remarks.add(kind, listed.row, [&] { return stock_label(listed) + detail; });
}

void row_reader::reject(const listed_count& listed, const std::string& fault) {
  sheet_.note_invalid(listed, [&] { return ": " + fault; });
  if (!options_.sums_repeats) return;
  sheet_.counts.push_back(stored(listed));
  sheet_.counts.back().on_hand = unreadable_units;
}

listed_count row_reader::stored(const listed_count& listed) {
  if (std::ssize(sheet_.counts) == sheet_counts_max)
    give_up("the file has more than the limit of {}; split it", counted(sheet_counts_max, "count"));
  const auto copy_of = [&](std::string_view name) {
    auto* copy = static_cast<char*>(sheet_.names->allocate(name.size() + 1, 1));
    return std::string_view{copy, name.copy(copy, name.size())};
  };
  auto seen = warehouses_.find(listed.warehouse);
  if (seen == warehouses_.end()) seen = warehouses_.insert(copy_of(listed.warehouse)).first;
  return {copy_of(listed.sku), *seen, listed.on_hand, listed.row};
}

}  // namespace holdfast::sheets
