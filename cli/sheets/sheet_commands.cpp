#include "holdfast/cli/sheets/sheet_commands.hpp"

#include <cctype>
#include <memory>

#include <CLI/CLI.hpp>

#include "holdfast/cli/flags.hpp"
#include "holdfast/cli/sheets/export.hpp"
#include "holdfast/cli/sheets/import.hpp"
#include "holdfast/cli/sheets/terminal.hpp"

namespace holdfast::sheets {
namespace {

/// `read` gives nothing for a text that is not `expected`.
template <class Value, class Read>
void add_read_flag(CLI::App& subcommand, const std::string& flag, const std::string& kind,
                   std::optional<Value>& value, const std::string& meaning, Read read,
                   const std::string& expected) {
  const auto assign = [=, &value](const std::string& text) {
    value = read(text);
    if (!value) throw CLI::ValidationError{flag, fmt::format("must be {}, not {}", expected, shown(text))};
  };
  subcommand.add_option_function<std::string>(flag, assign, meaning)->type_name(kind);
}

/// An empty name is kept, which CLI11 would take for none.
void add_name_flag(CLI::App& subcommand, const std::string& flag, std::optional<std::string>& value,
                   const std::string& meaning) {
  const auto assign = [&value](const std::string& text) { value = text; };
  subcommand.add_option_function<std::string>(flag, assign, meaning)->type_name("NAME");
}

std::optional<char> separator_in(std::string_view text) {
  if (text == "\t" || text == "\\t" || text == "tab") return '\t';
  const bool is_mark = text.size() == 1 && std::ispunct(static_cast<unsigned char>(text[0])) != 0;
  return is_mark && text != "\"" ? std::optional{text[0]} : std::nullopt;
}

std::optional<char> decimal_mark_in(std::string_view text) {
  return text == "." || text == "," ? std::optional{text[0]} : std::nullopt;
}

void add_sheet_flags(CLI::App& subcommand, sheet_options& options) {
  add_name_flag(subcommand, "--sku-column", options.sku_column,
                "The header of the SKUs, or a number such as '#3'");
  subcommand
      .add_option("--quantity-column", options.quantity_columns,
                  "The header of the units on hand. If repeated, each names its warehouse")
      ->type_name("NAME")
      ->allow_extra_args(false);
  add_name_flag(subcommand, "--warehouse-column", options.warehouse_column,
                "The header of the warehouses, or '' to read none");
  add_name_flag(subcommand, "--warehouse", options.warehouse,
                "The warehouse of rows that name none (default: main)");
  subcommand
      .add_option("--encoding", options.encoding, "Such as windows-1252, GBK or UTF-16 (default: UTF-8)")
      ->type_name("NAME");
  add_read_flag(subcommand, "--separator", "CHAR", options.separator,
                "What divides the cells (default: the header's comma, semicolon or tab)", separator_in,
                "a punctuation mark or 'tab'");
  add_read_flag(subcommand, "--decimal-mark", "CHAR", options.decimal_mark,
                "With a comma, 1.000 is a thousand; with a point, it is one", decimal_mark_in, "'.' or ','");
  add_name_flag(subcommand, "--sheet", options.sheet, "The sheet of a workbook in which several have rows");
  subcommand.add_flag("--sum", options.sums_repeats, "Add up the rows of one stock, such as lots or bins");
  subcommand.add_flag("--skip-invalid", options.skips_invalid, "Leave out invalid rows, unless most are");
}

void check_export_flags(const export_options& options) {
  const auto require = [](bool is_met, const std::string& flag, const std::string& rule) {
    if (!is_met) throw CLI::ValidationError{flag, rule};
  };
  const bool is_stock = options.table == "stock";
  const bool is_movements = options.table == "movements";
  require(!options.as_of || is_stock, "--as-of", "is only for stock");
  require(!options.since || is_movements, "--since", "is only for movements");
  require(!options.until || is_movements, "--until", "is only for movements");
  require(!options.until || options.since <= options.until, "--until", "is before --since");
  require(options.archive.empty() || is_movements || options.as_of, "--archive",
          "is only for movements, and for stock with --as-of");
  require(!options.channel || options.table == "availability" || (is_stock && !options.as_of), "--channel",
          "is only for availability, and for stock as it is now");
}

}  // namespace
}  // namespace holdfast::sheets

namespace holdfast::cli {

void add_import(CLI::App& program) {
  const auto options = std::make_shared<sheets::import_options>();
  CLI::App& subcommand =
      *program.add_subcommand("import", "Set a running node's stock from a CSV or .xlsx file");
  subcommand.add_option("file", options->file, "A shop's or an ERP's export, or a sheet of your own")
      ->type_name("FILE")
      ->required();
  add_node_flag(subcommand, options->sending.url);
  subcommand.add_flag("--dry-run", options->sending.is_dry_run, "Show what would change, and change nothing");
  subcommand.add_flag("--json", options->as_json, "Print the report as JSON");
  sheets::add_sheet_flags(subcommand, options->reading);
  sheets::add_read_flag(subcommand, "--as-of", "TIME", options->sending.as_of,
                        "When the stock was counted; what has moved since is allowed for (default: now)",
                        parse_time, "a time such as 2026-05-31T18:00:00+02:00");
  subcommand.footer(fmt::format(
      "Each listed stock's on_hand is set as a count, held units included. Other stock is left alone.\n"
      "A file may have {} and {} GiB, unpacked.",
      sheets::counted(sheets::sheet_rows_max, "row"), sheets::sheet_bytes_max >> 30));
  subcommand.callback([options] { sheets::run_import(*options); });
}

void add_export(CLI::App& program) {
  const auto options = std::make_shared<sheets::export_options>();
  CLI::App& subcommand = *program.add_subcommand(
      "export", "Write stock, availability, open holds, movements, waiters or kits as CSV");
  subcommand.add_option("table", options->table, "What to write")
      ->check(CLI::IsMember({"stock", "availability", "holds", "movements", "waiters", "kits"}))
      ->capture_default_str();
  add_node_flag(subcommand, options->url);
  subcommand.add_option("-o,--output", options->output, "The file to write (default: standard output)")
      ->type_name("FILE");
  sheets::add_name_flag(subcommand, "--sku", options->sku, "Write only this SKU");
  subcommand.add_flag("--bom", options->has_bom, "Start with the mark by which Excel knows UTF-8");
  sheets::add_name_flag(subcommand, "--channel", options->channel,
                        "Of stock or availability: what this channel may sell");
  sheets::add_read_flag(subcommand, "--as-of", "TIME", options->as_of,
                        "Of stock: the levels at this moment, by when things happened", parse_time,
                        "a time with its offset, such as 2026-05-31T23:59:59+02:00");
  add_time_flag(subcommand, "--since", options->since, "Of movements: those that happened from this time");
  add_time_flag(subcommand, "--until", options->until, "Of movements: those that happened before this time");
  add_archive_flag(subcommand, options->archive, "Where to read the history that has left the ledger");
  subcommand.callback([options] {
    sheets::check_export_flags(*options);
    sheets::run_export(*options);
  });
}

}  // namespace holdfast::cli
