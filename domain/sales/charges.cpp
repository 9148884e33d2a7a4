#include "holdfast/domain/sales/charges.hpp"

#include <algorithm>
#include <map>

#include <boost/container/flat_map.hpp>
#include <boost/container/small_vector.hpp>

namespace holdfast {
namespace {

/// What one take asks of each sale, over all of its SKUs.
class sale_claims {
public:
  sale_claims(const working_set& open, const reservation& draft) : open_(open), draft_(draft) {}

  /// With `is_entering`, the sale must also be open.
  void add(const sku_name& sku, units quantity, bool is_entering) {
    for (const sale_ptr& rules : open_.books.sales.of(sku)) {
      if (quantity == 0 || !rules->governs(draft_.channel)) continue;
      claim& own = claims_[rules->serial];
      own = {rules.get(), own.wanted + quantity, 0, own.is_entering || is_entering};
    }
  }

  /// What the same edit gives back, so that a buyer can change a size.
  void allow_for(const reservation& before, const change::take& take) {
    if (claims_.empty() || before.charges.empty()) return;
    std::map<sku_name, units> given_up;
    for (std::size_t at = 0; at < before.lines.size(); ++at)
      given_up[before.lines[at].sku] += take.exchange->quantities[at];
    for (const sku_request& part : take.requests) given_up[part.sku] -= part.relocated;
    for (const sale_charge& charge : before.charges) {
      if (const auto own = claims_.find(charge.serial); own != claims_.end())
        own->second.freed += std::min(charge.quantity, given_up[charge.sku]);
    }
  }

  [[nodiscard]] std::optional<problem> check() const {
    for (const auto& [serial, own] : claims_) {
      if (auto refused = own.is_entering ? check_entry(*own.rules, draft_.customer, open_.now) : std::nullopt)
        return refused;
      if (!draft_.customer || own.wanted <= own.freed) continue;
      const units taken = open_.allowances.at({serial, *draft_.customer}).taken;
      if (auto refused = check_cap(*own.rules, taken - own.freed, own.wanted)) return refused;
    }
    return std::nullopt;
  }

private:
  struct claim {
    const sale* rules = nullptr;
    units wanted = 0;
    units freed = 0;
    bool is_entering = false;
  };

  const working_set& open_;
  const reservation& draft_;
  boost::container::small_flat_map<sale_serial, claim, 2> claims_;
};

}  // namespace

std::optional<problem> check_sales(const working_set& open, const change::take& take,
                                   const reservation* before) {
  if (take.why == cause::already_sold || open.books.sales.all().empty()) return std::nullopt;
  sale_claims claims{open, take.draft};
  for (const sku_request& part : take.requests)
    claims.add(part.sku, part.growth(), take.why != cause::late_pay);
  if (!take.exchange) return claims.check();
  if (before->customer == take.draft.customer) {
    claims.allow_for(*before, take);
    return claims.check();
  }
  for (const sku_request& part : take.requests) claims.add(part.sku, part.relocated, false);
  for (std::size_t at = 0; at < before->lines.size(); ++at)
    claims.add(before->lines[at].sku, before->lines[at].held - take.exchange->quantities[at], false);
  return claims.check();
}

void charge_sales(working_set& open, reservation& hold, const sku_name& sku, units quantity) {
  if (!hold.customer || quantity == 0) return;
  for (const sale_ptr& rules : open.books.sales.of(sku)) {
    if (!rules->governs(hold.channel)) continue;
    allowance& used = open.allowances.at({rules->serial, *hold.customer});
    used = {used.taken + quantity, true};
    auto charge = std::ranges::find_if(hold.charges, [&](const sale_charge& each) {
      return each.serial == rules->serial && each.sku == sku;
    });
    if (charge == hold.charges.end()) charge = hold.charges.insert(charge, {sku, rules->serial});
    charge->quantity += quantity;
  }
}

void refund_charge(working_set& open, const reservation& hold, sale_charge& charge, units quantity) {
  const units freed = std::min(charge.quantity, quantity);
  if (freed == 0) return;
  allowance& used = open.allowances.at({charge.serial, hold.customer.value()});
  used = {used.taken - freed, true};
  charge.quantity -= freed;
}

void refund_charges(working_set& open, reservation& hold) {
  for (sale_charge& charge : hold.charges) refund_charge(open, hold, charge, charge.quantity);
  hold.charges.clear();
}

}  // namespace holdfast
