#include <set>

#include "simulator/judge/viewpoint.hpp"

namespace holdfast::testing {
namespace {

/// Each wanted reservation within the key's channel, once. A page with a `next` may lack some.
bool has_found(const viewpoint& from, const reservation_page& page, const auto& is_wanted) {
  std::set<reservation_id> unseen;
  const std::optional<channel_name> scope = from.asked.scope();
  for (const auto& [id, hold] : from.shop().reservations) {
    if (is_wanted(*hold) && (!scope || hold->channel == scope)) unseen.insert(id);
  }
  for (const reservation& shown : page.items) {
    if (unseen.erase(shown.id) == 0 || !from.shop().find(shown.id)->is_shown_by(shown)) return false;
  }
  return unseen.empty() || page.next;
}

units held_in_warehouse(const model::booking& hold, const shortfall_report& where) {
  units sum = 0;
  for (const model::booking_line& line : hold.lines)
    sum += line.sku == where.sku && line.warehouse == where.warehouse ? line.held : 0;
  return sum;
}

/// Carts, then unpaid orders, then paid ones, until they cover what is missing.
bool names_holds_at_risk(const model::shop& state, const shortfall_report& report) {
  const model::shelf& local = state.shelf_of(report.sku, report.warehouse);
  units covered = 0;
  for (const reservation_id& id : report.at_risk) {
    const model::booking* hold = state.find(id);
    if (hold == nullptr || held_in_warehouse(*hold, report) == 0 || covered >= report.missing) return false;
    const units ahead = (hold->state != hold_state::cart ? local.cart : 0) +
                        (hold->state == hold_state::paid ? local.ordered : 0);
    if (report.is_complete && covered < ahead) return false;
    covered += held_in_warehouse(*hold, report);
  }
  return covered >= report.missing || !report.is_complete;
}

}  // namespace

bool shows(const viewpoint& from, const list_reservations& query, const reservation_page& page) {
  const auto is_wanted = [&](const model::booking& hold) {
    return (!query.customer || hold.customer == query.customer) &&
           (query.states.empty() || std::ranges::count(query.states, hold.state) > 0) &&
           (!query.sku || std::ranges::count(hold.lines, *query.sku, &model::booking_line::sku) > 0);
  };
  const auto seniors_of = [&](const reservation& shown) { return from.shop().find(shown.id)->seniors; };
  // With a SKU, the order is that in which they first had it, which the model does not keep.
  return page.items.size() <= query.limit && has_found(from, page, is_wanted) &&
         (query.sku || std::ranges::is_sorted(page.items, {}, seniors_of));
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
