#include "holdfast/persistence/sql/stock_calls_reader.hpp"

#include <algorithm>
#include <map>

#include "holdfast/persistence/sql/event_reader.hpp"

namespace holdfast::sql {
namespace {

/// How many of a SKU's calls are looked through for the safety stock that a policy replaced.
constexpr std::size_t earlier_calls_max = 1'024;

bool is_call_on(const sku_name& sku, const journal_entry& entry) {
  return !entry.record.empty() && !entry.change.empty() && entry.sku == sku.text();
}

const set_policy* safety_policy_in(const event& change) {
  const auto* policy = std::get_if<set_policy>(&change.subject);
  return policy != nullptr && policy->safety ? policy : nullptr;
}

/// `earlier` are the places of the calls that moved nothing before the page, newest first.
void find_replaced_safety(std::vector<past_call>& calls, journal& source, const sku_name& sku,
                          std::span<const position> earlier) {
  std::map<warehouse_name, past_call*> unexplained;
  const auto explain = [&](const set_policy& policy) {
    if (auto later = unexplained.extract(policy.warehouse)) later.mapped()->safety_before = policy.safety;
  };
  for (past_call& each : calls) {
    if (const set_policy* policy = safety_policy_in(each.change)) {
      explain(*policy);
      unexplained[policy->warehouse] = &each;
    }
  }
  if (unexplained.empty()) return;
  source.for_pages_at(earlier.first(std::min(earlier.size(), earlier_calls_max)),
                      [&](const journal_page& page, position at) {
                        const journal_entry& entry = page.at(at);
                        if (entry.why != cause::policy || !is_call_on(sku, entry)) return true;
                        const event change = event_at(page, entry);
                        if (const set_policy* policy = safety_policy_in(change)) explain(*policy);
                        return !unexplained.empty();
                      });
  if (earlier.size() > earlier_calls_max || source.marks().archived > 0) return;
  for (const auto& [warehouse, first] : unexplained) first->safety_before = 0;
}

}  // namespace

std::vector<past_call> read_calls_beside(movement_page& page, const indexed_journal& history,
                                         const read_history& query) {
  std::vector<position> unmoved =
      history.positions(index::digest_of_unmoved(digest_of(query.sku)), history.source().marks().archived);
  if (query.before.entry > 0)
    unmoved.erase(std::ranges::lower_bound(unmoved, query.before.entry), unmoved.end());
  std::ranges::reverse(unmoved);

  auto earlier = std::ranges::upper_bound(unmoved, page.next ? page.next->entry : 0, std::greater{});
  if (std::cmp_greater(earlier - unmoved.begin(), query.limit)) {
    earlier = unmoved.begin() + static_cast<std::ptrdiff_t>(query.limit);
    const position oldest = *std::prev(earlier);
    page.next = bookmark{oldest};
    std::erase_if(page.items, [&](const movement& row) { return row.entry < oldest; });
  }

  std::vector<position> entries{unmoved.begin(), earlier};
  for (const movement& row : page.items) {
    if (row.change) entries.push_back(row.entry);
  }
  std::ranges::sort(entries, std::greater{});
  std::vector<past_call> calls;
  history.source().for_pages_at(entries, [&](const journal_page& stored, position at) {
    if (is_call_on(query.sku, stored.at(at))) calls.push_back({event_at(stored, stored.at(at))});
    return true;
  });
  find_replaced_safety(calls, history.source(), query.sku, {earlier, unmoved.end()});
  return calls;
}

}  // namespace holdfast::sql
