#include "holdfast/cli/sheets/row_reader.hpp"

#include <algorithm>

#include "holdfast/cli/sheets/cells.hpp"
#include "holdfast/cli/sheets/quantity.hpp"
#include "holdfast/cli/sheets/terminal.hpp"
#include "holdfast/domain/commands/validation.hpp"
#include "holdfast/domain/limits.hpp"

namespace holdfast::sheets {
namespace {

std::string why_no_quantity(quantity_cell::reading kind, std::string_view cell) {
  if (kind == quantity_cell::reading::too_large)
    return fmt::format("more than {}", fmt::group_digits(quantity_max));
  if (kind == quantity_cell::reading::fraction) return "not a whole number";
  const bool is_numeric = cell.find_first_not_of("0123456789.,") == std::string_view::npos;
  return is_numeric ? "not a number, unless --decimal-mark says otherwise" : "not a number";
}

}  // namespace

row_reader::row_reader(stock_sheet& sheet, const sheet_options& options)
    : sheet_(sheet), layout_(sheet.layout), options_(options), decimal_mark_(options.decimal_mark) {
  // Semicolons come from the lands of both marks.
  if (!decimal_mark_ && layout_.dialect.separator != ';') decimal_mark_ = '.';
}

void row_reader::read(const csv_row& cells) {
  const auto skip = [&](remark kind) {
    sheet_.remarks.add(kind, cells.number, [&] {
      return shown(fmt::format("{}", fmt::join(cells.cells, std::string{layout_.dialect.separator})));
    });
  };
  if (sku_in(cells).empty()) return skip(remark::no_sku);
  if (!is_an_item(cells)) return skip(remark::not_an_item);
  if (layout_.status) {
    const quantity_cell status = read_quantity(cells.at(*layout_.status), decimal_mark_);
    if (status.is == quantity_cell::reading::whole && status.value == 0) return skip(remark::disabled);
  }
  if (layout_.new_quantity && !cells.at(*layout_.new_quantity).empty())
    return read_count(cells, *layout_.new_quantity);
  for (const std::size_t column : layout_.quantities) read_count(cells, column);
}

std::string_view row_reader::sku_in(const csv_row& cells) const {
  const std::string_view cell = cells.at(layout_.sku);
  if (!layout_.has_sku_in_brackets) return unguarded(cell);
  const std::size_t end = cell.ends_with(']') ? std::min(cell.find("] "), cell.size() - 1) : cell.find("] ");
  return cell.starts_with('[') && end != std::string_view::npos ? cell.substr(1, end - 1) : "";
}

std::string_view row_reader::warehouse_in(const csv_row& cells, std::size_t column) const {
  if (layout_.has_column_per_location) return unguarded(layout_.header.at(column));
  const std::string_view named = layout_.warehouse ? unguarded(cells.at(*layout_.warehouse)) : "";
  if (!named.empty()) return named;
  return options_.warehouse ? *options_.warehouse : std::string_view{"main"};
}

bool row_reader::is_an_item(const csv_row& cells) const {
  const auto repeats_header = [&](std::size_t column) {
    return cells.at(column) == layout_.header.at(column);
  };
  return !labels_a_total(cells.at(layout_.sku)) &&
         !(repeats_header(layout_.sku) && repeats_header(layout_.quantities.front()));
}

std::optional<std::string> row_reader::fault_in(const csv_row& cells, const listed_count& listed) const {
  // Else an unquoted 1,200 would be read as 1.
  for (std::size_t at = layout_.header.cells.size(); at < cells.cells.size(); ++at) {
    if (cells.at(at).empty()) continue;
    return fmt::format("{} lies past the last header; does a cell lack its quotes?", shown(cells.at(at)));
  }
  if (is_rounded_number(cells.at(layout_.sku)))
    return "a spreadsheet has rounded this SKU; format the column as text, and fill it again";
  if (const auto fault = fault_in_name(listed.sku)) return "the SKU " + *fault;
  if (const auto fault = fault_in_name(listed.warehouse)) return "the warehouse " + *fault;
  return std::nullopt;
}

void row_reader::read_count(const csv_row& cells, std::size_t column) {
  using enum quantity_cell::reading;
  const std::string_view cell = cells.at(column);
  const quantity_cell amount = read_quantity(cell, decimal_mark_);
  const listed_count listed{sku_in(cells), warehouse_in(cells, column), amount.value, cells.number};
  const auto note = [&](remark kind, const std::string& detail = {}) {
    sheet_.remarks.add(kind, cells.number, [&] { return stock_label(listed) + detail; });
  };

  if (amount.is == absent) return note(remark::no_quantity);
  if (amount.is == not_stocked) return note(remark::not_stocked);
  if (amount.is == ambiguous) {
    give_up(
        "row {}: the mark in {} may set off thousands or decimals; pass --decimal-mark , or --decimal-mark .",
        cells.number, shown(cell));
  }
  if (const auto fault = fault_in(cells, listed)) return note(remark::invalid, ": " + *fault);
  if (amount.is != whole && amount.is != negative)
    return note(remark::invalid, fmt::format(": {} is {}", shown(cell), why_no_quantity(amount.is, cell)));

  if (amount.is == negative) note(remark::negative, ": " + shown(cell));
  if (layout_.warehouse && !options_.warehouse && cells.at(*layout_.warehouse).empty())
    note(remark::no_warehouse);
  keep(listed);
}

void row_reader::keep(listed_count listed) {
  if (std::ssize(sheet_.counts) == sheet_counts_max)
    give_up("the file has more than the limit of {}; split it", counted(sheet_counts_max, "count"));
  const auto stored = [&](std::string_view text) {
    auto* copy = static_cast<char*>(sheet_.names->allocate(text.size(), 1));
    return std::string_view{copy, text.copy(copy, text.size())};
  };
  auto seen = warehouses_.find(listed.warehouse);
  if (seen == warehouses_.end()) seen = warehouses_.insert(stored(listed.warehouse)).first;
  sheet_.counts.push_back({stored(listed.sku), *seen, listed.on_hand, listed.row});
}

}  // namespace holdfast::sheets
