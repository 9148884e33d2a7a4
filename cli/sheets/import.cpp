#include "holdfast/cli/sheets/import.hpp"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "holdfast/cli/sheets/terminal.hpp"

namespace holdfast::sheets {
namespace {

std::int64_t skipped_in(const stock_sheet& sheet) {
  std::int64_t skipped = 0;
  for (const auto& [kind, found] : sheet.remarks.all())
    if (means_skipped(kind)) skipped += found.count;
  return skipped;
}

void print_report(const stock_sheet& sheet, const send_outcome& outcome, const import_options& options) {
  const bool is_dry_run = options.sending.is_dry_run;
  fmt::print("{}.\n", columns_read(sheet.layout, options.reading));
  for (const auto& [kind, found] : sheet.remarks.all()) {
    if (kind == remark::changed) {
      fmt::print("{}:{}\n", is_dry_run ? "Would change" : "Changed", example_lines(found));
    } else if (kind == remark::summed) {
      fmt::print("Summed {}:{}\n", counted(found.count, "stock"), example_lines(found));
    } else {
      fmt::print("{} {} ({}):{}\n", means_skipped(kind) ? "Skipped" : "Warning for",
                 fmt::group_digits(found.count), words_for(kind).meaning, example_lines(found));
    }
  }
  fmt::print(
      "Read {}: {} {}, {} unchanged, {}{} skipped. Counted as of {}.\n", counted(sheet.rows, "row"),
      fmt::group_digits(sheet.remarks.count(remark::changed)), is_dry_run ? "would change" : "changed",
      fmt::group_digits(outcome.unchanged),
      outcome.repeated > 0 ? fmt::format("{} set on a retry, ", fmt::group_digits(outcome.repeated)) : "",
      fmt::group_digits(skipped_in(sheet)), outcome.as_of);
  if (is_dry_run) fmt::print("This was a dry run: nothing was changed.\n");
}

boost::json::object report_as_json(const stock_sheet& sheet, const send_outcome& outcome, bool is_dry_run) {
  const sheet_layout& layout = sheet.layout;
  const std::vector<std::string> quantities = layout.quantity_headers();
  boost::json::object columns{{"sku", layout.header.at(layout.sku)}, {"warehouse", nullptr}};
  if (layout.warehouse) columns["warehouse"] = layout.header.at(*layout.warehouse);
  columns["quantity"] = boost::json::array(quantities.begin(), quantities.end());

  boost::json::object remarks;
  for (const auto& [kind, found] : sheet.remarks.all()) {
    boost::json::array examples;
    for (const findings::example& one : found.examples)
      examples.push_back(boost::json::object{{"row", one.row}, {"detail", one.text}});
    remarks[words_for(kind).code] = boost::json::object{{"count", found.count}, {"examples", examples}};
  }
  return {{"dry_run", is_dry_run},
          {"as_of", outcome.as_of},
          {"rows", sheet.rows},
          {"changed", sheet.remarks.count(remark::changed)},
          {"unchanged", outcome.unchanged},
          {"repeated", outcome.repeated},
          {"skipped", skipped_in(sheet)},
          {"columns", columns},
          {"remarks", remarks}};
}

/// Returns how many counts the node refused.
std::int64_t import_and_report(const import_options& options) {
  stock_sheet sheet = read_stock_sheet(options.file, options.reading);
  const send_outcome outcome = send_counts(sheet, options.sending);
  if (options.as_json) {
    fmt::print("{}\n", boost::json::serialize(report_as_json(sheet, outcome, options.sending.is_dry_run)));
  } else {
    print_report(sheet, outcome, options);
  }
  return sheet.remarks.count(remark::refused);
}

}  // namespace

void run_import(const import_options& options) {
  std::int64_t refused = 0;
  try {
    refused = import_and_report(options);
  } catch (const std::runtime_error& failure) {
    if (options.as_json)
      fmt::print("{}\n", boost::json::serialize(boost::json::object{{"error", failure.what()}}));
    throw;
  }
  std::fflush(stdout);
  if (refused > 0) give_up("the node refused {}", counted(refused, "count"));
}

}  // namespace holdfast::sheets
