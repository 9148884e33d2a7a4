#include "holdfast/actors/router/queries.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <boost/algorithm/string/predicate.hpp>

#include "holdfast/base/ensure.hpp"
#include "holdfast/domain/commands/validation.hpp"
#include "holdfast/domain/stock/availability.hpp"
#include "holdfast/domain/stock/stock_calls.hpp"

namespace holdfast {
namespace {

/// Other queries wait behind a search, so one page of it examines only so many SKUs.
constexpr std::size_t searched_skus_max = 131'072;
constexpr std::size_t skus_per_search_read = 4'096;
constexpr std::size_t suspects_per_read = 128;

bool is_same_letter(char left, char right) {
  const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  return lower(left) == lower(right);
}

bool is_found_by(const std::optional<sku_name>& search, const sku_name& sku) {
  return !search || boost::contains(sku.text(), search->text(), is_same_letter);
}

bool has_concern(const sku_stock& stock, std::span<const warehouse_name> warehouses, stock_concern concern) {
  bool is_found = false;
  for_each_stock(stock, warehouses, [&](const warehouse_stock& local) {
    is_found = is_found || (concern == stock_concern::low         ? local.sells() && local.is_low()
                            : concern == stock_concern::shortfall ? local.shortfall() > 0
                                                                  : !local.deliveries.empty());
  });
  return is_found;
}

template <class Definition>
definition_page<Definition> page_of(const auto& by_name, const auto& query) {
  definition_page<Definition> page;
  auto next = by_name.upper_bound(query.after.value_or(""));
  for (; next != by_name.end() && page.items.size() < query.limit; ++next)
    page.items.push_back(*next->second);
  if (next != by_name.end()) page.next = page.items.back().name;
  return page;
}

/// By a coordinator, or by the node itself. Any other command needs a rule below, or this does not compile.
template <class Command>
concept answered_elsewhere = !std::same_as<decltype(std::declval<Command>().key()), no_key> ||
                             std::same_as<Command, reconcile> || std::same_as<Command, close_books> ||
                             std::same_as<Command, remove_slice> || std::same_as<Command, read_status> ||
                             std::same_as<Command, read_metrics> || std::same_as<Command, read_activity>;

/// A visitor of commands.
struct enquiry {
  ledger_snapshot& reader;
  const stock_view& view;

  answer operator()(const read_stock& query) const {
    return with_sku(query.sku, [&](const sku_stock& stock) {
      return view.report(stock, query.warehouses, query.channel);
    });
  }

  answer operator()(const list_stock& query) const {
    const sku_name after = query.after.value_or("");
    stock_page page;
    if (query.only) {
      page.next = for_each_suspect(*query.only, after, query.search, [&](const sku_stock& stock) {
        if (has_concern(stock, query.warehouses, *query.only))
          page.items.push_back(view.report(stock, query.warehouses, query.channel));
        return page.items.size() < query.limit;
      });
      return page;
    }
    std::vector<sku_name> skus =
        query.search         ? search(query, page)
        : query.skus.empty() ? reader.skus_after(after, query.limit + 1)
                             : std::vector(std::ranges::upper_bound(query.skus, after), query.skus.end());
    if (skus.size() > query.limit) {
      skus.resize(query.limit);
      page.next = skus.back();
    }
    for (const sku_stock& stock : reader.stock(skus).found)
      page.items.push_back(view.report(stock, query.warehouses, query.channel));
    return page;
  }

  answer operator()(read_archive /*query*/) const { return reader.archive(); }
  answer operator()(const read_slice& query) const { return reader.slice(query); }
  answer operator()(const list_balances& query) const { return reader.balances(query); }

  answer operator()(const list_movements& query) const {
    if (query.reservation && reader.is_archived(*query.reservation)) return archived_id();
    return reader.movements(query);
  }

  answer operator()(const list_reservations& query) const { return reader.reservations(query); }
  answer operator()(const list_holders& query) const { return reader.holders(query); }
  answer operator()(const list_shortfalls& query) const { return reader.shortfalls(query); }

  answer operator()(const list_events& query) const { return reader.events(query); }
  answer operator()(list_subscribers /*query*/) const { return reader.subscribers(view.now); }

  answer operator()(const read_history& query) const {
    return with_sku(query.sku, [&](const sku_stock& stock) {
      stock_history history{view.report(stock, {}, {}), reader.history(query)};
      if (!query.with_calls) return history;
      history.calls = reader.calls_beside(history.movements, query);
      history.policies.change() = view.policies(stock, reader.books().sales);
      return history;
    });
  }

  answer operator()(const read_policies& query) const {
    return with_sku(query.sku,
                    [&](const sku_stock& stock) { return view.policies(stock, reader.books().sales); });
  }

  /// Only a dry run comes here.
  answer operator()(const count_batch& batch) const {
    count_results results{view.now};
    std::vector<count_stock> valid;
    std::vector<std::size_t> places;
    std::set<sku_name> skus;
    const closing closed = reader.archive().closed;
    for (const count_stock& call : batch.counts) {
      command checked = call;
      std::optional<problem> refused = normalise(checked);
      if (!refused) refused = closed.check_open("as_of", call.as_of);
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

  answer operator()(const list_deliveries& query) const {
    if (query.sku) return with_sku(*query.sku, deliveries_of);
    delivery_list page{.is_of_all_skus = true};
    page.next =
        for_each_suspect(stock_concern::incoming, query.after.value_or(""), {}, [&](const sku_stock& stock) {
          delivery_list own = deliveries_of(stock);
          for (expected_delivery& each : own.items) {
            each.sku = stock.sku;
            if (!query.only_overdue || each.expected.expected_at.value_or(instant::max()) < view.now)
              page.items.push_back(std::move(each));
          }
          return page.items.size() < query.limit;
        });
    return page;
  }

  answer operator()(const list_reservation_events& query) const {
    if (reader.is_archived(query.id)) return archived_id();
    reservation_events page = reader.events_of(query);
    // Every reservation has at least the event that made it.
    if (page.items.empty() && query.after.entry == 0) return unknown_reservation(query.id);
    return page;
  }

  answer operator()(const read_availability& query) const {
    return availability_list{work_out(query.skus, {query.channel, query.warehouses, query.preorder}, false)};
  }

  answer operator()(const list_availability_changes& query) const {
    const changed_names changed = reader.availability_changes(query, view.now);
    return availability_page{work_out(changed.names, {query.channel, query.warehouses}, true), changed.next};
  }

  answer operator()(const read_sale& query) const {
    const sale* found = reader.books().sales.find(query.name);
    return found != nullptr ? answer{*found} : unknown_sale(query.name);
  }

  answer operator()(const read_warehouse& query) const {
    const warehouse_definition* found = reader.books().warehouses.find(query.name);
    return found != nullptr ? answer{*found} : undefined("definition of the warehouse", query.name.text());
  }

  answer operator()(const read_kit& query) const {
    const std::vector<kit> found = reader.stock({&query.name, 1}).kits;
    return found.empty() ? undefined("kit", query.name.text()) : answer{found.front()};
  }

  answer operator()(const list_sales& query) const {
    return page_of<sale>(reader.books().sales.all(), query);
  }
  answer operator()(const list_warehouses& query) const {
    return page_of<warehouse_definition>(reader.books().warehouses.defined(), query);
  }

  answer operator()(const list_kits& query) const {
    std::vector<sku_name> names = reader.kits_after(query.after.value_or(""), query.limit + 1);
    const bool has_more = names.size() > query.limit;
    if (has_more) names.pop_back();
    return definition_page<kit>{reader.stock(names).kits,
                                has_more ? std::optional{names.back()} : std::nullopt};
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
      std::ranges::copy_if(skus, std::back_inserter(found),
                           [&](const sku_name& sku) { return is_found_by(query.search, sku); });
      if (found.size() > query.limit || skus.size() < skus_per_search_read) return found;
      reached = skus.back();
    }
    page.next = reached;
    return found;
  }

  /// Visits the SKUs that may have the concern, while `visit` returns true. Returns where to go on, if
  /// anywhere.
  template <class Visit>
  [[nodiscard]] std::optional<sku_name> for_each_suspect(stock_concern concern, const sku_name& after,
                                                         const std::optional<sku_name>& text,
                                                         Visit visit) const {
    suspect_skus suspects = reader.suspects(concern, after);
    std::erase_if(suspects.names, [&](const sku_name& sku) { return !is_found_by(text, sku); });
    for (std::span<const sku_name> rest{suspects.names}; !rest.empty();) {
      const std::span<const sku_name> some = rest.first(std::min(rest.size(), suspects_per_read));
      rest = rest.subspan(some.size());
      for (const sku_stock& stock : reader.stock(some).found) {
        if (!visit(stock) && stock.sku != suspects.names.back()) return stock.sku;
      }
    }
    return suspects.next;
  }

  /// With `keeps_unknown`, a name that is neither stocked nor a kit reads 0.
  [[nodiscard]] std::vector<availability> work_out(std::span<const sku_name> names, const prospect& asking,
                                                   bool keeps_unknown) const {
    std::map<sku_name, sku_stock> stocks;
    std::set<sku_name> wanted{names.begin(), names.end()};
    while (!wanted.empty()) {
      stock_reading reading = reader.stock(std::vector(wanted.begin(), wanted.end()));
      wanted.clear();
      for (sku_stock& stock : reading.found) stocks.emplace(stock.sku, std::move(stock));
      for (kit& each : reading.kits) {
        const auto [place, is_new] =
            stocks.emplace(each.name, sku_stock{.sku = each.name, .components = std::move(each.components)});
        for (const component& part : place->second.components) {
          if (is_new && !stocks.contains(part.sku)) wanted.insert(part.sku);
        }
      }
    }
    const stock_finder find = [&](const sku_name& sku) {
      return stocks.contains(sku) ? &stocks.at(sku) : nullptr;
    };
    const sale_book& sales = reader.books().sales;
    std::vector<availability> items;
    for (const sku_name& name : names) {
      if (const sku_stock* stock = find(name)) {
        items.push_back(availability_of(*stock, asking, sales, find, view.now));
      } else if (keeps_unknown) {
        items.push_back({name});
      }
    }
    return items;
  }

  template <class Show>
  [[nodiscard]] answer with_sku(const sku_name& sku, Show show) const {
    const stock_reading stock = reader.stock({&sku, 1});
    if (!stock.kits.empty()) return has_no_stock(sku, stock.kits.front().components);
    if (stock.found.empty()) return stock.damaged.empty() ? unknown_sku(sku) : damaged_sku(sku);
    return show(stock.found.front());
  }

  [[nodiscard]] std::variant<problem, count_effect> try_count(const stock_reading& stocks,
                                                              const change::count& count) const {
    const count_stock& call = count.call;
    if (std::ranges::binary_search(stocks.damaged, call.sku)) return damaged_sku(call.sku);
    const auto stock = std::ranges::lower_bound(stocks.found, call.sku, {}, &sku_stock::sku);
    const auto named_kit = std::ranges::lower_bound(stocks.kits, call.sku, {}, &kit::name);
    sku_stock unknown{call.sku};
    if (named_kit != stocks.kits.end() && named_kit->name == call.sku)
      unknown.components = named_kit->components;
    const sku_stock& counted = stock != stocks.found.end() && stock->sku == call.sku ? *stock : unknown;
    if (std::optional<problem> refused = check_target(counted, call.warehouse, reader.books().warehouses))
      return *refused;
    const warehouse_stock* known = counted.find(call.warehouse);
    warehouse_stock local = known != nullptr ? *known : warehouse_stock{call.warehouse};
    return apply_count(local, count, view.now);
  }
};

}  // namespace

answer answer_query(ledger_reader& reader, const command& query, std::optional<position> confirmed,
                    const stock_view& view) {
  try {
    return reader.read(confirmed, [&](ledger_snapshot& moment) -> answer {
      // Where the writer has answered, it has checked this.
      if (auto refused = confirmed ? std::nullopt : check_warehouses_of(query, moment.books().warehouses))
        return *refused;
      return std::visit(enquiry{moment, view}, query);
    });
  } catch (const lost_bookmark& failure) {
    return problem{problem_code::cursor_lost, failure.what()};
  } catch (const storage_error& failure) {
    return refusal(problem_code::busy, "cannot read the ledger: {}", failure.what());
  }
}

}  // namespace holdfast
