#include <set>

#include "simulator/judge/viewpoint.hpp"
#include "simulator/model/availability.hpp"

namespace holdfast::testing {
namespace {

/// Only the writer knows what the waiters are about to get, and a read may do without the writer.
bool are_true(const viewpoint& from, const std::vector<availability>& items,
              const std::optional<channel_name>& channel, const model::source_options& options) {
  const auto are_true_if = [&](model::waiters turn) {
    return std::ranges::all_of(items, [&](const availability& shown) {
      return offering_of(from.shop(), shown.sku, channel, options, from.now, turn).is_shown_by(shown);
    });
  };
  return are_true_if(model::waiters::go_first) || are_true_if(model::waiters::are_ignored);
}

}  // namespace

bool shows(const viewpoint& from, const read_availability& query, const availability_list& list) {
  std::vector<sku_name> known = query.skus;
  std::erase_if(known, [&](const sku_name& name) {
    return !from.shop().products.contains(name) && !from.shop().kits.contains(name);
  });
  return std::ranges::equal(known, list.items, {}, {}, &availability::sku) &&
         are_true(from, list.items, query.channel,
                  {.warehouses = query.warehouses, .preorder = query.preorder});
}

/// That it leaves nothing out is shown by `follower`.
bool shows(const viewpoint& from, const list_availability_changes& query, const availability_page& page) {
  std::set<sku_name> names;
  for (const availability& each : page.items) names.insert(each.sku);
  return page.items.size() <= query.limit && names.size() == page.items.size() &&
         are_true(from, page.items, query.channel, {.warehouses = query.warehouses});
}

}  // namespace holdfast::testing
