#include "holdfast/cli/sheets/export.hpp"

#include <map>
#include <vector>

#include <unistd.h>

#include "holdfast/cli/json_text.hpp"
#include "holdfast/cli/paging.hpp"
#include "holdfast/cli/sheets/csv_writer.hpp"
#include "holdfast/cli/sheets/terminal.hpp"

namespace holdfast::sheets {
namespace {

struct exported_table {
  std::string target;
  /// The array in an item that has a row for each element. Without one, the item is the row.
  std::string_view parts;
  /// Fields of the part, or else of the item.
  std::vector<std::string_view> columns;
};

exported_table table_called(std::string_view table) {
  if (table == "stock") {
    return {"/v1/stock?",
            "warehouses",
            {"sku", "warehouse", "on_hand", "available", "safety", "cart", "ordered", "paid", "shortfall",
             "unsellable", "incoming", "backordered"}};
  }
  if (table == "holds") {
    return {"/v1/reservations?state=cart&state=ordered&state=paid&",
            "lines",
            {"id", "state", "sku", "warehouse", "held", "channel", "customer", "expires_at", "preordered",
             "expected_at", "revision", "kits"}};
  }
  if (table == "waiters") {
    return {"/v1/reservations?state=waiting&",
            {},
            {"id", "sku", "quantity", "place", "channel", "customer", "expires_at"}};
  }
  if (table == "kits") return {"/v1/kits?", "components", {"name", "sku", "quantity"}};
  return {"/v1/movements?",
          {},
          {"position", "at", "sku", "warehouse", "source", "target", "quantity", "reservation", "cause",
           "change", "reason", "key", "channel", "happened_at"}};
}

class table_export {
public:
  explicit table_export(const export_options& options)
      : options_(options), table_(table_called(options.table)), out_(options.output, options.has_bom) {}

  void run() {
    patient_client node{options_.url};
    std::string target = fmt::format("{}limit={}", table_.target, page_size_max);
    if (options_.sku && options_.table != "kits") target += "&sku=" + cli::percent_encoded(*options_.sku);

    // On a terminal the rows are their own progress.
    const bool shows_progress = !options_.output.empty() || ::isatty(STDOUT_FILENO) == 0;
    progress_line progress{"Rows written"};
    bool has_header = false;
    cli::read_pages(node, target, "after", [&](const boost::json::object& page) {
      if (!std::exchange(has_header, true)) write_header();
      // The stock of one SKU comes bare.
      if (!page.contains("items")) {
        write_item(page);
        return false;
      }
      for (const boost::json::value& item : page.at("items").as_array()) write_item(item);
      if (shows_progress) progress.show(rows_, 0);
      return true;
    });
    out_.finish();
  }

private:
  void write_header() {
    for (const std::string_view column : table_.columns)
      out_.add(column == "id" ? "reservation" : column == "name" ? "kit" : column);
    out_.end_row();
  }

  void write_item(const boost::json::value& item) {
    if (options_.table == "waiters") return write_row(place_in_line(item), item.as_object());
    if (table_.parts.empty()) return write_row(item.as_object(), item.as_object());
    for (const boost::json::value& part : item.at(table_.parts).as_array())
      if (is_wanted(part)) write_row(part.as_object(), item.as_object());
  }

  /// A search does not tell places, but gives each SKU's waiters in their order.
  boost::json::object place_in_line(const boost::json::value& waiter) {
    boost::json::object wanted = waiter.at("waiting_for").as_object();
    const std::int64_t place = ++waiters_by_sku_[wanted.at("sku").as_string().c_str()];
    wanted["place"] = place;
    return wanted;
  }

  /// An open reservation also has lines that have shipped, and it or a kit has lines of other SKUs.
  [[nodiscard]] bool is_wanted(const boost::json::value& part) const {
    if (options_.table == "stock") return true;
    if (options_.table == "holds" && part.at("held") == 0) return false;
    return !options_.sku || text_field(part, "sku") == *options_.sku;
  }

  void write_row(const boost::json::object& part, const boost::json::object& item) {
    for (const std::string_view column : table_.columns) {
      const boost::json::value* field = part.if_contains(column);
      if (field == nullptr) field = item.if_contains(column);
      if (field == nullptr || field->is_null()) {
        out_.add("");
      } else if (field->is_string()) {
        out_.add(field->get_string());
      } else if (field->is_array()) {
        out_.add(cli::lines_text(*field));
      } else {
        out_.add(field->as_int64());
      }
    }
    out_.end_row();
    ++rows_;
  }

  const export_options& options_;
  exported_table table_;
  csv_writer out_;
  std::int64_t rows_ = 0;
  std::map<std::string, std::int64_t> waiters_by_sku_;
};

}  // namespace

void run_export(const export_options& options) {
  table_export{options}.run();
}

}  // namespace holdfast::sheets
