#include "simulator/judge/viewpoint.hpp"

namespace holdfast::testing {
namespace {

std::vector<movement> movements_matching(const viewpoint& from, const auto& is_wanted) {
  std::vector<movement> found;
  std::ranges::copy_if(
      from.past.movements_at(from.when), std::back_inserter(found),
      [&](const movement& each) { return each.entry > from.books().archived && is_wanted(each); });
  return found;
}

bool is_first_page_of(std::span<const movement> all, std::size_t limit, const movement_page& page) {
  const auto fields_of = [](const movement& each) {
    return std::tie(each.entry, each.sku, each.warehouse, each.source, each.target, each.quantity,
                    each.reservation, each.channel, each.happened_at);
  };
  const std::size_t shown = page.next ? std::min(page.items.size(), all.size()) : all.size();
  return page.items.size() <= limit &&
         std::ranges::equal(all.first(shown), page.items, {}, fields_of, fields_of);
}

bool is_same_event(const event& one, const event& other) {
  const auto* hold = std::get_if<reservation>(&one.subject);
  const auto* other_hold = std::get_if<reservation>(&other.subject);
  const bool have_same_subject = hold != nullptr && other_hold != nullptr
                                     ? *hold == *other_hold
                                     : subject_named_by(one) == subject_named_by(other);
  return one.mark.entry == other.mark.entry && one.mark.seal == other.mark.seal && one.at == other.at &&
         one.why == other.why && one.key == other.key && have_same_subject;
}

position last_position_in(std::span<const event> events) {
  return events.empty() ? 0 : events.back().mark.entry;
}

}  // namespace

bool shows(const viewpoint& from, const list_balances& /*query*/, const balance_page& page) {
  std::map<shelf_key, levels> sums;
  for (const movement& each : from.past.movements_at(from.when)) {
    if (each.entry <= from.books().archived)
      sums[{each.sku, each.warehouse}].move(each.source, each.target, each.quantity);
  }
  for (const stock_balance& each : page.items) {
    if (std::exchange(sums[{each.sku, each.warehouse}], {}) != each.level) return false;
  }
  return page.archived == from.books().archived &&
         std::ranges::all_of(sums, [](const auto& left) { return left.second == levels{}; });
}

bool shows(const viewpoint& from, const list_movements& query, const movement_page& page) {
  const std::vector<movement> all = movements_matching(from, [&](const movement& each) {
    return each.entry > query.after.entry && (!query.sku || each.sku == query.sku) &&
           (!query.reservation || each.reservation == query.reservation);
  });
  return is_first_page_of(all, query.limit, page);
}

bool shows(const viewpoint& from, const read_history& query, const stock_history& shown) {
  std::vector<movement> all =
      movements_matching(from, [&](const movement& each) { return each.sku == query.sku; });
  std::ranges::reverse(all);
  return shows(from, read_stock{query.sku}, shown.stock) &&
         is_first_page_of(all, query.limit, shown.movements);
}

/// The viewpoint is where the poll began. It may have waited, so its events may be later ones.
bool shows(const viewpoint& from, const list_events& query, const event_page& page) {
  const position newest = last_position_in(from.past.events_at(from.when));
  const position start = query.after ? std::max(query.after->entry, from.books().archived) : newest;
  const std::optional<channel_name> scope = from.asked.scope();
  std::size_t passed = 0;
  std::vector<event> visible;
  for (const event& each : from.past.events_at(from.past.present())) {
    if (each.mark.entry <= start || each.mark.entry > page.next.entry) continue;
    ++passed;
    const auto* hold = std::get_if<reservation>(&each.subject);
    if (!scope || hold == nullptr || hold->channel == scope) visible.push_back(each);
  }
  return (passed >= query.limit || page.next.entry >= newest) && page.items.size() <= query.limit &&
         std::ranges::equal(visible, page.items, is_same_event);
}

bool shows(const viewpoint& from, const list_reservation_events& query, const reservation_events& page) {
  std::vector<event> own;
  std::ranges::copy_if(from.past.events_at(from.when), std::back_inserter(own), [&](const event& each) {
    const auto* hold = std::get_if<reservation>(&each.subject);
    return hold != nullptr && hold->id == query.id && each.mark.entry > query.after.entry;
  });
  if (page.next && own.size() > page.items.size()) own.resize(page.items.size());
  return page.items.size() <= query.limit && std::ranges::equal(own, page.items, is_same_event);
}

}  // namespace holdfast::testing
