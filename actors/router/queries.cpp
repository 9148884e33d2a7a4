#include "holdfast/actors/router/queries.hpp"

#include <algorithm>
#include <set>

#include <boost/algorithm/string/predicate.hpp>

#include "holdfast/base/ensure.hpp"
#include "holdfast/domain/commands/validation.hpp"
#include "holdfast/domain/stock/stock_calls.hpp"

namespace holdfast {
namespace {

/// Other queries wait behind a search, so one page of it examines only so many SKUs.
constexpr std::size_t searched_skus_max = 131'072;
constexpr std::size_t skus_per_search_read = 4'096;

bool is_same_letter(char left, char right) {
  const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  return lower(left) == lower(right);
}

/// By a coordinator, or by the node itself. Any other command needs a rule below, or this does not compile.
template <class Command>
concept answered_elsewhere = !std::same_as<decltype(std::declval<Command>().key()), no_key> ||
                             std::same_as<Command, reconcile> || std::same_as<Command, read_status> ||
                             std::same_as<Command, read_metrics> || std::same_as<Command, read_activity>;

/// A visitor of commands.
struct enquiry {
  ledger_snapshot& reader;
  const stock_view& view;

  answer operator()(const read_stock& query) const {
    return with_sku(query.sku, [&](const sku_stock& stock) {
      return view.report(stock, query.warehouse, query.channel);
    });
  }

  answer operator()(const list_stock& query) const {
    const sku_name after = query.after.value_or("");
    stock_page page;
    std::vector<sku_name> skus =
        query.search         ? search(query, page)
        : query.skus.empty() ? reader.skus_after(after, query.limit + 1)
                             : std::vector(std::ranges::upper_bound(query.skus, after), query.skus.end());
    if (skus.size() > query.limit) {
      skus.resize(query.limit);
      page.next = skus.back();
    }
    for (const sku_stock& stock : reader.stock(skus).found)
      page.items.push_back(view.report(stock, query.warehouse, query.channel));
    return page;
  }

  answer operator()(const list_movements& query) const { return reader.movements(query); }

  answer operator()(const list_reservations& query) const { return reader.reservations(query); }
  answer operator()(const list_holders& query) const { return reader.holders(query); }
  answer operator()(const list_shortfalls& query) const { return reader.shortfalls(query); }

  answer operator()(const list_events& query) const { return reader.events(query); }
  answer operator()(list_subscribers /*query*/) const { return reader.subscribers(view.now); }

  answer operator()(const read_history& query) const {
    return with_sku(query.sku, [&](const sku_stock& stock) {
      return stock_history{view.report(stock, {}, {}), reader.history(query)};
    });
  }

  answer operator()(const read_policies& query) const {
    return with_sku(query.sku, [&](const sku_stock& stock) { return view.policies(stock, reader.sales()); });
  }

  /// Only a dry run comes here.
  answer operator()(const count_batch& batch) const {
    count_results results{view.now};
    std::vector<count_stock> valid;
    std::vector<std::size_t> places;
    std::set<sku_name> skus;
    for (const count_stock& call : batch.counts) {
      command checked = call;
      const std::optional<problem> refused = normalise(checked);
      refused ? results.items.emplace_back(*refused) : results.items.emplace_back(count_effect{});
      if (refused) continue;
      valid.push_back(call);
      places.push_back(results.items.size() - 1);
      skus.insert(call.sku);
    }
    const stock_reading stocks = reader.stock(std::vector(skus.begin(), skus.end()));
    const std::vector<units> moved = reader.moves_since(valid);
    for (std::size_t at = 0; at < valid.size(); ++at)
      results.items[places[at]] = try_count(stocks, {valid[at], moved[at]});
    return results;
  }

  answer operator()(const read_sale& query) const {
    const sale_book sales = reader.sales();
    const sale* found = sales.find(query.name);
    return found != nullptr ? answer{*found} : unknown_sale(query.name);
  }

  answer operator()(read_reconciliation /*query*/) const {
    if (auto last = reader.last_reconciliation()) return std::move(last->pass);
    return refusal(problem_code::not_found, "the reconciler has not made a pass yet");
  }

  answer operator()(const answered_elsewhere auto& /*other*/) const {
    broken_invariant("only queries are answered from the ledger alone", __FILE__, __LINE__);
  }

private:
  /// Sets the page's `next` if it gives up before the end.
  [[nodiscard]] std::vector<sku_name> search(const list_stock& query, stock_page& page) const {
    std::vector<sku_name> found;
    sku_name reached = query.after.value_or("");
    for (std::size_t searched = 0; searched < searched_skus_max; searched += skus_per_search_read) {
      const std::vector<sku_name> skus = reader.skus_after(reached, skus_per_search_read);
      std::ranges::copy_if(skus, std::back_inserter(found), [&](const sku_name& sku) {
        return boost::contains(sku.text(), query.search->text(), is_same_letter);
      });
      if (found.size() > query.limit || skus.size() < skus_per_search_read) return found;
      reached = skus.back();
    }
    page.next = reached;
    return found;
  }

  template <class Show>
  [[nodiscard]] answer with_sku(const sku_name& sku, Show show) const {
    const stock_reading stock = reader.stock({&sku, 1});
    if (stock.found.empty()) return stock.damaged.empty() ? unknown_sku(sku) : damaged_sku(sku);
    return show(stock.found.front());
  }

  [[nodiscard]] std::variant<problem, count_effect> try_count(const stock_reading& stocks,
                                                              const change::count& count) const {
    const count_stock& call = count.call;
    if (std::ranges::binary_search(stocks.damaged, call.sku)) return damaged_sku(call.sku);
    const auto stock = std::ranges::lower_bound(stocks.found, call.sku, {}, &sku_stock::sku);
    const sku_stock unknown;
    const sku_stock& counted = stock != stocks.found.end() && stock->sku == call.sku ? *stock : unknown;
    if (std::optional<problem> refused = counted.check_room(call.warehouse)) return *refused;
    const warehouse_stock* known = counted.find(call.warehouse);
    warehouse_stock local = known != nullptr ? *known : warehouse_stock{call.warehouse};
    return apply_count(local, count, view.now);
  }
};

}  // namespace

answer answer_query(ledger_reader& reader, const command& query, std::optional<position> confirmed,
                    const stock_view& view) {
  try {
    return reader.read(confirmed, [&](ledger_snapshot& moment) {
      return std::visit(enquiry{moment, view}, query);
    });
  } catch (const lost_bookmark& failure) {
    return problem{problem_code::cursor_lost, failure.what()};
  } catch (const storage_error& failure) {
    return refusal(problem_code::busy, "cannot read the ledger: {}", failure.what());
  }
}

}  // namespace holdfast
