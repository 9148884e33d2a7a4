#include <set>

#include "simulator/judge/viewpoint.hpp"

namespace holdfast::testing {
namespace {

/// Each wanted reservation within the key's channel, once. A page with a `next` may lack some.
bool has_found(const viewpoint& from, const reservation_page& page, const auto& is_wanted) {
  std::set<reservation_id> unseen;
  const std::optional<channel_name> scope = from.asked.scope();
  for (const auto& [id, hold] : from.shop().reservations) {
    if (is_wanted(*hold) && (!scope || hold->channel == scope) && !from.books().has_reservation(id))
      unseen.insert(id);
  }
  for (const reservation& shown : page.items) {
    if (unseen.erase(shown.id) == 0 || !from.shop().find(shown.id)->is_shown_by(shown)) return false;
  }
  return unseen.empty() || page.next;
}

/// Its units there that are not in the queue.
units on_shelf_for(const model::shop& state, const model::booking& hold, const shortfall_report& where) {
  units sum = -state.shelf_of(where.sku, where.warehouse).queued_for(hold.id);
  for (const model::booking_line& line : hold.lines)
    sum += line.sku == where.sku && line.warehouse == where.warehouse ? line.held : 0;
  return sum;
}

units on_shelf_in(const model::shop& state, hold_state held_as, const shortfall_report& where) {
  units sum = 0;
  for (const auto& [id, hold] : state.reservations)
    sum += hold->state == held_as ? on_shelf_for(state, *hold, where) : 0;
  return sum;
}

/// The newest pre-orders, until they cover what the deliveries lack, unless they are `named` already.
std::vector<reservation_id> preorders_at_risk(const model::shelf& local, std::set<reservation_id> named) {
  std::vector<reservation_id> found;
  units lacking = local.queued() - local.backordered();
  for (auto each = local.queue.rbegin(); lacking > 0; lacking -= each++->quantity) {
    if (named.insert(each->id).second) found.push_back(each->id);
  }
  return found;
}

/// Carts, then unpaid orders, then paid ones, until they cover what is missing from the shelf.
bool names_holds_at_risk(const model::shop& state, const shortfall_report& report) {
  const model::shelf& local = state.shelf_of(report.sku, report.warehouse);
  units covered = 0;
  auto next = report.at_risk.begin();
  for (; next != report.at_risk.end() && covered < local.missing(); ++next) {
    const model::booking* hold = state.find(*next);
    if (hold == nullptr || on_shelf_for(state, *hold, report) == 0) return false;
    const units ahead =
        (hold->state != hold_state::cart ? on_shelf_in(state, hold_state::cart, report) : 0) +
        (hold->state == hold_state::paid ? on_shelf_in(state, hold_state::ordered, report) : 0);
    if (report.is_complete && covered < ahead) return false;
    covered += on_shelf_for(state, *hold, report);
  }
  return !report.is_complete ||
         (covered >= local.missing() && preorders_at_risk(local, {report.at_risk.begin(), next}) ==
                                            std::vector(next, report.at_risk.end()));
}

}  // namespace

bool shows(const viewpoint& from, const list_reservations& query, const reservation_page& page) {
  const auto is_wanted_line = [&](const model::booking_line& line) {
    return (!query.sku || line.sku == query.sku) && (!query.warehouse || line.warehouse == query.warehouse);
  };
  const auto is_wanted = [&](const model::booking& hold) {
    return (!query.customer || hold.customer == query.customer) &&
           (query.states.empty() || std::ranges::count(query.states, hold.state) > 0) &&
           (!query.channel || hold.channel == query.channel) &&
           ((!query.sku && !query.warehouse) || std::ranges::any_of(hold.lines, is_wanted_line));
  };
  const auto seniors_of = [&](const reservation& shown) { return from.shop().find(shown.id)->seniors; };
  const auto came_later = [&](const reservation& shown) {
    return query.customer && from.shop().find(shown.id)->has_changed_customer;
  };
  // With a SKU or a customer, the order is that in which they first had it, which the model does not keep.
  return page.items.size() <= query.limit && has_found(from, page, is_wanted) &&
         (query.sku || std::ranges::any_of(page.items, came_later) ||
          std::ranges::is_sorted(page.items, {}, seniors_of));
}

bool shows(const viewpoint& from, const list_holders& query, const reservation_page& page) {
  return page.items.size() <= query.limit &&
         has_found(from, page, [&](const model::booking& hold) { return hold.held_of(query.sku) > 0; });
}

bool shows(const viewpoint& from, const list_shortfalls& query, const shortfall_page& page) {
  std::map<shelf_key, units> unseen;
  for (const auto& [sku, stock] : from.shop().products) {
    if (sku <= query.after || (page.next && sku > page.next)) continue;
    for (const auto& [warehouse, local] : stock.shelves) {
      if (local.shortfall() > 0) unseen[{sku, warehouse}] = local.shortfall();
    }
  }
  for (const shortfall_report& report : page.items) {
    const auto found = unseen.extract({report.sku, report.warehouse});
    if (!found || found.mapped() != report.missing || !names_holds_at_risk(from.shop(), report)) return false;
  }
  return unseen.empty();
}

}  // namespace holdfast::testing
