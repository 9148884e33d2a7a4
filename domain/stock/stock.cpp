#include "holdfast/domain/stock/stock.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "holdfast/base/enum_names.hpp"
#include "holdfast/domain/limits.hpp"

namespace holdfast {
namespace {

constexpr enum_names<account, 5> account_names{{"outside", "free", "cart", "ordered", "paid"}};

void credit(levels& level, account where, units quantity) {
  switch (where) {
    case account::outside: level.on_hand -= quantity; break;
    case account::free: break;
    case account::cart: level.cart += quantity; break;
    case account::ordered: level.ordered += quantity; break;
    case account::paid: level.paid += quantity; break;
  }
}

units unsold_in(const std::vector<quota>& quotas) {
  return std::accumulate(quotas.begin(), quotas.end(), units{0},
                         [](units sum, const quota& each) { return sum + each.unsold; });
}

/// Spreads a loss that the shared pool could not cover over the quotas, by largest remainder.
void trim_quotas(warehouse_stock& stock) {
  __extension__ using wide_units = __int128;
  const units total = unsold_in(stock.quotas);
  const units loss = total - stock.surplus();
  if (loss <= 0) return;

  std::vector<std::pair<units, quota*>> remainders;
  units unplaced = loss;
  for (quota& each : stock.quotas) {
    const wide_units scaled = wide_units{each.unsold} * loss;
    const auto part = static_cast<units>(scaled / total);
    each.unsold -= part;
    unplaced -= part;
    remainders.emplace_back(static_cast<units>(scaled % total), &each);
  }
  std::ranges::stable_sort(remainders, std::greater{}, &std::pair<units, quota*>::first);
  for (units rank = 0; rank < unplaced; ++rank) --remainders[rank].second->unsold;
}

}  // namespace

std::string_view to_text(account where) {
  return account_names.text_of(where);
}

std::optional<account> parse_account(std::string_view text) {
  return account_names.parse(text);
}

units levels::held_in(account where) const {
  return where == account::cart      ? cart
         : where == account::ordered ? ordered
         : where == account::paid    ? paid
                                     : 0;
}

void levels::move(account source, account target, units quantity) {
  credit(*this, source, -quantity);
  credit(*this, target, quantity);
}

levels& levels::operator+=(const levels& other) {
  on_hand += other.on_hand;
  cart += other.cart;
  ordered += other.ordered;
  paid += other.paid;
  return *this;
}

units warehouse_stock::unassigned() const {
  return surplus() - unsold_in(quotas);
}

units warehouse_stock::incoming() const {
  units sum = 0;
  for (const delivery& each : deliveries) sum += each.quantity;
  return sum;
}

bool warehouse_stock::is_sound() const {
  return std::min({level.on_hand, level.cart, level.ordered, level.paid, safety_setting, unassigned(), queued,
                   level.held() - queued}) >= 0 &&
         std::ranges::all_of(quotas, [](const quota& each) { return each.unsold >= 0; });
}

warehouse_stock* sku_stock::find(const warehouse_name& warehouse) {
  return const_cast<warehouse_stock*>(std::as_const(*this).find(warehouse));
}

const warehouse_stock* sku_stock::find(const warehouse_name& warehouse) const {
  const auto found = std::ranges::lower_bound(warehouses, warehouse, {}, &warehouse_stock::warehouse);
  return found != warehouses.end() && found->warehouse == warehouse ? &*found : nullptr;
}

std::optional<problem> sku_stock::check_room(const warehouse_name& warehouse) const {
  if (warehouses.size() < warehouses_per_sku_max ||
      std::ranges::binary_search(warehouses, warehouse, {}, &warehouse_stock::warehouse))
    return std::nullopt;
  return refusal(problem_code::too_large, "'{}' is in {} warehouses, which is the limit", sku,
                 warehouses_per_sku_max);
}

std::int64_t priority_of(const warehouse_stock& stock, const warehouse_priorities& priorities) {
  if (stock.priority) return *stock.priority;
  if (const std::optional<std::int64_t>& defined = stock.rules->priority) return *defined;
  const auto configured = priorities.find(stock.warehouse);
  return configured == priorities.end() ? 0 : configured->second;
}

void serve_queue(warehouse_stock& stock, units gained) {
  stock.queued -= std::clamp<units>(std::min(gained, stock.spare()), 0, stock.queued);
}

std::optional<problem> adjust_on_hand(warehouse_stock& stock, units delta) {
  const units on_hand = stock.level.on_hand;
  if (on_hand + delta < 0) {
    return refusal(problem_code::not_on_hand, "cannot write off {}: '{}' has {} on hand", -delta,
                   stock.warehouse, on_hand);
  }
  if (on_hand + delta > on_hand_max) {
    return refusal(problem_code::invalid, "'{}' has {} on hand, and a warehouse holds at most {} of a SKU",
                   stock.warehouse, on_hand, on_hand_max);
  }
  stock.level.on_hand += delta;
  serve_queue(stock, delta);
  trim_quotas(stock);
  return std::nullopt;
}

count_effect unmoved(const levels& level) {
  return {level.on_hand, level.on_hand, level.held()};
}

void overdraw(warehouse_stock& stock, units quantity) {
  stock.level.move(account::free, account::paid, quantity);
  trim_quotas(stock);
}

void release(warehouse_stock& stock, account held_in, units quantity,
             const std::optional<channel_name>& channel, units from_quota) {
  const units before = stock.surplus();
  stock.level.move(held_in, account::free, quantity);
  serve_queue(stock, quantity);
  if (!channel) return;
  // A shortfall, the queue or missing safety stock may have used up some of the freed units.
  const auto own = std::ranges::find(stock.quotas, *channel, &quota::channel);
  if (own != stock.quotas.end()) own->unsold += std::min(from_quota, stock.surplus() - before);
}

void set_safety(warehouse_stock& stock, units setting) {
  stock.safety_setting = setting;
  trim_quotas(stock);
}

std::optional<problem> set_quotas(warehouse_stock& stock, std::vector<quota> quotas) {
  if (const units wanted = unsold_in(quotas); wanted > stock.surplus()) {
    return refusal(problem_code::over_allocated, "the quotas sum to {}, but '{}' has {} available", wanted,
                   stock.warehouse, stock.surplus());
  }
  stock.quotas = std::move(quotas);
  return std::nullopt;
}

instant next_quota_end(const warehouse_stock& stock) {
  instant first = instant::max();
  for (const quota& each : stock.quotas) first = std::min(first, each.until.value_or(first));
  return first;
}

bool end_quotas(warehouse_stock& stock, instant now) {
  if (next_quota_end(stock) > now) return false;
  const units before = stock.unassigned();
  std::erase_if(stock.quotas, [&](const quota& each) { return each.until && *each.until <= now; });
  stock.offered.clear();
  serve_queue(stock, stock.unassigned() - before);
  return true;
}

}  // namespace holdfast
