#include "holdfast/actors/router/queries.hpp"

#include <algorithm>
#include <set>

#include <boost/algorithm/string/predicate.hpp>

#include "holdfast/base/ensure.hpp"
#include "holdfast/domain/commands/validation.hpp"
#include "holdfast/domain/stock/stock_calls.hpp"

namespace holdfast {
namespace {

/// Look-ups wait behind a search, so one page of it examines only so many SKUs.
constexpr std::size_t searched_skus_max = 131'072;
constexpr std::size_t skus_per_search_read = 4'096;

bool is_same_letter(char left, char right) {
  const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
  return lower(left) == lower(right);
}

/// A visitor of commands.
struct enquiry {
  ledger_reader& reader;
  const warehouse_priorities& priorities;
  instant now;

  answer operator()(const read_stock& query) const {
    std::vector<sku_stock> found = reader.stock({&query.sku, 1});
    if (found.empty()) return unknown_sku(query.sku);
    return report(found.front(), query);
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
    for (sku_stock& stock : reader.stock(skus)) page.items.push_back(report(stock, query));
    return page;
  }

  answer operator()(const list_movements& query) const { return reader.movements(query); }

  answer operator()(const list_reservations& query) const { return reader.reservations(query); }
  answer operator()(const list_holders& query) const { return reader.holders(query); }
  answer operator()(const list_shortfalls& query) const { return reader.shortfalls(query); }

  answer operator()(const list_events& query) const { return reader.events(query); }
  answer operator()(list_subscribers /*query*/) const { return reader.subscribers(now); }

  answer operator()(const read_history& query) const {
    auto [found, movements] = reader.history(query);
    if (found.empty()) return unknown_sku(query.sku);
    return stock_history{report(found.front(), read_stock{}), std::move(movements)};
  }

  answer operator()(const read_policies& query) const {
    std::vector<sku_stock> found = reader.stock({&query.sku, 1});
    if (found.empty()) return unknown_sku(query.sku);
    for (warehouse_stock& local : found.front().warehouses) {
      end_quotas(local, now);
      local.priority = priority_of(local, priorities);
    }
    return std::move(found.front());
  }

  /// Only a dry run comes here.
  answer operator()(const count_batch& batch) const {
    std::vector<change::count> counts;
    std::vector<change::count*> valid;
    std::set<sku_name> skus;
    counts.reserve(batch.counts.size());
    count_results results{now};
    for (const count_stock& call : batch.counts) {
      command checked = call;
      const std::optional<problem> refused = normalise(checked);
      refused ? results.items.emplace_back(*refused) : results.items.emplace_back(count_effect{});
      counts.push_back({call});
      if (refused) continue;
      valid.push_back(&counts.back());
      skus.insert(call.sku);
    }
    reader.find_moves_since(valid);
    std::vector<sku_stock> stocks = reader.stock(std::vector(skus.begin(), skus.end()));
    for (const change::count* count : valid) {
      const auto stock = std::ranges::lower_bound(stocks, count->call.sku, {}, &sku_stock::sku);
      sku_stock unknown;
      sku_stock& counted = stock != stocks.end() && stock->sku == count->call.sku ? *stock : unknown;
      const warehouse_stock* known = counted.find(count->call.warehouse);
      warehouse_stock local = known != nullptr ? *known : warehouse_stock{count->call.warehouse};
      const std::optional<problem> refused = counted.check_room(local.warehouse);
      results.items[count - counts.data()] = refused ? *refused : apply_count(local, *count, now);
    }
    return results;
  }

  answer operator()(const read_sale& query) const {
    if (std::optional<sale> found = reader.find_sale(query.name)) return std::move(*found);
    return unknown_sale(query.name);
  }

  answer operator()(read_reconciliation /*query*/) const {
    if (auto last = reader.last_reconciliation()) return std::move(last->pass);
    return refusal(problem_code::not_found, "the reconciler has not made a pass yet");
  }

  answer operator()(const auto& /*other*/) const {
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

  [[nodiscard]] stock_report report(sku_stock& stock, const auto& query) const {
    // A quota whose time is up stays in the rows until the next write to its SKU.
    for (warehouse_stock& local : stock.warehouses) end_quotas(local, now);
    return report_on(stock, priorities, query.warehouse, query.channel);
  }
};

}  // namespace

answer answer_query(ledger_reader& reader, const command& query, const warehouse_priorities& priorities,
                    instant now) {
  try {
    return std::visit(enquiry{reader, priorities, now}, query);
  } catch (const lost_bookmark& failure) {
    return problem{problem_code::cursor_lost, failure.what()};
  } catch (const storage_error& failure) {
    return refusal(problem_code::busy, "cannot read the ledger: {}", failure.what());
  }
}

}  // namespace holdfast
