#include "holdfast/cli/sheets/export.hpp"

#include <map>
#include <vector>

#include <unistd.h>

#include "holdfast/cli/json_text.hpp"
#include "holdfast/cli/paging.hpp"
#include "holdfast/cli/sheets/csv_writer.hpp"
#include "holdfast/cli/sheets/movement_history.hpp"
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

/// Well within what a request's head may have.
constexpr std::size_t query_bytes_max = 4'000;

exported_table table_for(const export_options& options) {
  const std::string_view table = options.table;
  if (options.as_of) return {{}, {}, {"sku", "warehouse", "on_hand", "cart", "ordered", "paid"}};
  if (table == "availability") return {{}, {}, {"sku", "sellable", "opens_at"}};
  if (table == "stock") {
    exported_table stock{"/v1/stock?",
                         "warehouses",
                         {"sku", "warehouse", "on_hand", "available", "safety", "cart", "ordered", "paid",
                          "shortfall", "unsellable", "incoming", "backordered"}};
    if (options.channel) stock.columns.emplace_back("sellable");
    return stock;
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
  return {{},
          {},
          {"position", "at", "sku", "warehouse", "source", "target", "quantity", "reservation", "cause",
           "change", "reason", "key", "channel", "happened_at", "as_of"}};
}

class table_export {
public:
  explicit table_export(const export_options& options)
      : options_(options),
        table_(table_for(options)),
        node_(options.url),
        out_(options.output, options.has_bom) {}

  void run() {
    const item_visitor write = std::bind_front(&table_export::write_item, this);
    if (options_.as_of) {
      read_past_levels(node_, options_, write);
    } else if (options_.table == "movements") {
      read_movements(node_, options_, write);
    } else if (options_.table == "availability") {
      write_availability();
    } else {
      const bool is_narrowed = options_.sku && options_.table != "kits";
      read_list(table_.target + (is_narrowed ? parameter("sku", options_.sku) : "") +
                    parameter("channel", options_.channel),
                write);
    }
    write_header();
    out_.finish();
  }

private:
  static std::string parameter(std::string_view name, const std::optional<std::string>& value) {
    return value ? fmt::format("{}={}&", name, cli::percent_encoded(*value)) : "";
  }

  void read_list(const std::string& target, const item_visitor& visit) {
    cli::read_pages(node_, fmt::format("{}limit={}", target, page_size_max), "after",
                    [&](const boost::json::object& page) {
                      // The stock of one SKU comes bare.
                      if (!page.contains("items")) {
                        visit(page);
                        return false;
                      }
                      for (const boost::json::value& item : page.at("items").as_array()) visit(item);
                      return true;
                    });
  }

  void write_availability() {
    std::string skus = parameter("sku", options_.sku);
    const auto write_these = [&] {
      if (skus.empty()) return;
      std::string target =
          "/v1/availability?" + parameter("channel", options_.channel) + std::exchange(skus, {});
      target.pop_back();
      const boost::json::value page = node_.ask("GET", target);
      for (const boost::json::value& item : page.at("items").as_array()) write_item(item);
    };
    const auto add_all = [&](const std::string& target, std::string_view name) {
      read_list(target, [&](const boost::json::value& item) {
        skus += parameter("sku", std::string{text_field(item, name)});
        if (skus.size() >= query_bytes_max) write_these();
      });
    };
    if (!options_.sku) {
      add_all("/v1/stock?", "sku");
      add_all("/v1/kits?", "name");
    }
    write_these();
    if (options_.sku && rows_ == 0) give_up("there is no SKU or kit {}", shown(*options_.sku));
  }

  /// Not before the node has answered, so that a failure at the start writes nothing.
  void write_header() {
    if (std::exchange(has_header_, true)) return;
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
    write_header();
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
    // On a terminal the rows are their own progress.
    if (rows_ % page_size_max == 0 && (!options_.output.empty() || ::isatty(STDOUT_FILENO) == 0))
      progress_.show(rows_, 0);
  }

  const export_options& options_;
  exported_table table_;
  patient_client node_;
  csv_writer out_;
  progress_line progress_{"Rows written"};
  bool has_header_ = false;
  std::int64_t rows_ = 0;
  std::map<std::string, std::int64_t> waiters_by_sku_;
};

}  // namespace

void run_export(const export_options& options) {
  table_export{options}.run();
}

}  // namespace holdfast::sheets
