#include "holdfast/cli/sheets/movement_history.hpp"

#include <map>

#include <boost/json/parse.hpp>

#include "holdfast/cli/archive/archive_folder.hpp"
#include "holdfast/cli/paging.hpp"
#include "holdfast/cli/sheets/terminal.hpp"
#include "holdfast/formats/json.hpp"
#include "holdfast/persistence/sql/event_reader.hpp"

namespace holdfast::sheets {
namespace {

namespace json = boost::json;

class history_reader {
public:
  history_reader(patient_client& node, const export_options& options, const item_visitor& visit)
      : node_(node), options_(options), visit_(visit) {}

  void run() {
    const json::value state = node_.ask("GET", "/v1/archive");
    archived_ = state.at("archived").as_int64();
    const std::optional<instant> cut = parse_time(text_field(state, "closed_before"));
    if (archived_ > 0 && options_.since < cut) {
      if (!options_.archive.empty()) {
        read_files();
      } else if (options_.since || ends_before(cut.value())) {
        give_up("the history before {} is archived; name its folder with --archive",
                format_time(cut.value()));
      } else {
        bring_forward(text_field(state, "closed_before"));
      }
    }
    read_ledger();
  }

private:
  /// The balances stand for the last moment before the cut, but as rows they are dated at it.
  [[nodiscard]] bool ends_before(instant cut) const {
    return options_.until && (options_.as_of ? options_.until < cut : options_.until <= cut);
  }

  [[nodiscard]] std::string query() const {
    return fmt::format("?limit={}{}", page_size_max,
                       options_.sku ? "&sku=" + cli::percent_encoded(*options_.sku) : "");
  }

  void offer(const json::object& page) const {
    for (const json::value& item : page.at("items").as_array()) {
      if (!options_.since && !options_.until) {
        visit_(item);
        continue;
      }
      // A count tells how things stood at its own time.
      const std::string_view counted = text_field(item, "as_of");
      const instant time = parse_time(counted.empty() ? text_field(item, "happened_at") : counted).value();
      if (time >= options_.since && time < options_.until.value_or(instant::max())) visit_(item);
    }
  }

  void read_files() {
    archive::read_archive_folder(options_.archive, archived_, [&](const journal_page& page) {
      if (page.last() == archived_ && !archive::has_entry(node_, {archived_, page.seal_at(archived_)}))
        give_up("{} has the archive of another ledger, or more is being archived", options_.archive);
      movement_page moved;
      for (const journal_entry& entry : page.entries()) {
        if (entry.quantity != 0 && (!options_.sku || entry.sku == *options_.sku))
          moved.items.push_back(sql::movement_at(page, entry));
      }
      offer(json::parse(to_json(std::move(moved))).as_object());
    });
  }

  /// The same rows as the SQL view `movements` begins with.
  void bring_forward(std::string_view cut) {
    cli::read_pages(node_, "/v1/archive/balances" + query(), "after", [&](const json::object& page) {
      if (page.at("archived") != archived_) give_up("history is being archived; try again when that is done");
      for (const json::value& stock : page.at("items").as_array()) {
        for (const std::string_view level : {"on_hand", "cart", "ordered", "paid"}) {
          if (stock.at(level) == 0) continue;
          const bool is_held = level != "on_hand";
          visit_(json::object{{"position", 0},
                              {"at", cut},
                              {"happened_at", cut},
                              {"cause", "brought_forward"},
                              {"sku", stock.at("sku")},
                              {"warehouse", stock.at("warehouse")},
                              {"source", is_held ? "free" : "outside"},
                              {"target", is_held ? level : "free"},
                              {"quantity", stock.at(level)}});
        }
      }
      return true;
    });
  }

  /// Nothing is entered long before it happens, so a search by halves can pass over the older history.
  position skip_to(instant since) {
    const auto is_followed_by_older = [&](position entry) {
      const cli::http_client::reply next =
          node_.insist("GET", fmt::format("/v1/movements?limit=1&after={}", entry));
      if (next.status != 200 || next.body.at("items").as_array().empty()) return false;
      return parse_time(text_field(next.body.at("items").at(0), "at")) < since - clock_lead_max;
    };
    position passed = archived_;
    for (position stride = position{1} << 40; stride > 0; stride /= 2)
      if (is_followed_by_older(passed + stride)) passed += stride;
    return passed;
  }

  void read_ledger() {
    const position after = options_.since ? skip_to(*options_.since) : archived_;
    cli::read_pages(
        node_, "/v1/movements" + query(), "after",
        [&](const json::object& page) {
          offer(page);
          return true;
        },
        std::to_string(after));
  }

  patient_client& node_;
  const export_options& options_;
  const item_visitor& visit_;
  position archived_ = 0;
};

/// A parcel can be dated before its order was entered, or paid. Its units then left from an earlier account.
void settle_backdated_parcels(levels& level) {
  level.ordered += std::min<units>(level.paid, 0);
  level.cart += std::min<units>(level.ordered, 0);
  for (units* held : {&level.paid, &level.ordered, &level.cart}) *held = std::max<units>(*held, 0);
}

}  // namespace

void read_movements(patient_client& node, const export_options& options, const item_visitor& visit) {
  history_reader{node, options, visit}.run();
}

void read_past_levels(patient_client& node, export_options options, const item_visitor& visit) {
  // A misspelt SKU would otherwise read as one that had no stock then.
  if (options.sku) static_cast<void>(node.ask("GET", "/v1/stock?sku=" + cli::percent_encoded(*options.sku)));
  options.until = options.as_of.value() + millis{1};
  std::map<std::pair<std::string, std::string>, levels> sums;
  read_movements(node, options, [&](const json::value& moved) {
    const auto account_in = [&](std::string_view field) { return stored_account(text_field(moved, field)); };
    sums[{std::string{text_field(moved, "sku")}, std::string{text_field(moved, "warehouse")}}].move(
        account_in("source"), account_in("target"), moved.at("quantity").as_int64());
  });
  for (auto& [stock, level] : sums) {
    settle_backdated_parcels(level);
    visit(json::object{{"sku", stock.first},
                       {"warehouse", stock.second},
                       {"on_hand", level.on_hand},
                       {"cart", level.cart},
                       {"ordered", level.ordered},
                       {"paid", level.paid}});
  }
}

}  // namespace holdfast::sheets
