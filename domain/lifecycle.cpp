#include "holdfast/domain/lifecycle.hpp"

#include "holdfast/domain/digest.hpp"
#include "holdfast/domain/ensure.hpp"

namespace holdfast {
namespace {

using enum hold_state;

posting::any unchanged() {
  return posting::confirm{};
}

template <class... Arguments>
posting::any refuse(problem_code code, fmt::format_string<Arguments...> detail, Arguments&&... arguments) {
  return posting::confirm{refusal(code, detail, std::forward<Arguments>(arguments)...)};
}

posting::any refuse_as_ended(const reservation& hold) {
  switch (hold.state) {
    case expired: return refuse(problem_code::expired, "the reservation '{}' has expired", hold.id);
    case cancelled: return refuse(problem_code::cancelled, "the reservation '{}' was cancelled", hold.id);
    default:
      return refuse(problem_code::refund_due,
                    "the reservation '{}' was paid after it expired, and could not have its units again",
                    hold.id);
  }
}

/// The claim on `sku`, for lines that are visited SKU by SKU.
demand& demand_for(posting::take& take, const sku_name& sku) {
  if (take.claims.empty() || take.claims.back().sku != sku) {
    take.claims.push_back({.sku = sku, .wanted = {.channel = take.draft.channel}});
  }
  return take.claims.back().wanted;
}

posting::any take_again(const reservation& hold) {
  posting::take take{.draft = {.id = hold.id,
                               .state = paid,
                               .channel = hold.channel,
                               .customer = hold.customer,
                               .fingerprint = hold.fingerprint},
                     .is_late_payment = true};
  for (const reservation_line& line : hold.lines) {
    demand& wanted = demand_for(take, line.sku);
    wanted.anywhere += line.quantity - line.named;
    if (line.named > 0) wanted.named.push_back({line.warehouse, line.named});
  }
  return take;
}

/// A visitor of commands, one rule each.
struct rules {
  const record& subject;
  instant now;
  const hold_defaults& defaults;

  posting::any operator()(const reserve& request) const {
    const auto* hold = std::get_if<reservation>(&subject);
    if (hold == nullptr) return take_first(request);
    if (hold->fingerprint && hold->fingerprint != fingerprint_of(request)) {
      return refuse(problem_code::id_reused, "the id '{}' was used for a different reservation", request.id);
    }
    return has_units(hold->state) ? unchanged() : refuse_as_ended(*hold);
  }

  posting::any operator()(const order& request) const {
    return with_reservation(request.id, [&](const reservation& hold) -> posting::any {
      if (hold.state == cart) return posting::step{ordered, now + request.ttl.value_or(defaults.order_ttl)};
      return has_units(hold.state) ? unchanged() : refuse_as_ended(hold);
    });
  }

  posting::any operator()(const pay& request) const {
    return with_reservation(request.id, [](const reservation& hold) -> posting::any {
      if (hold.state == cart || hold.state == ordered) return posting::step{paid};
      if (hold.state == expired) return take_again(hold);
      return has_units(hold.state) ? unchanged() : refuse_as_ended(hold);
    });
  }

  posting::any operator()(const ship& request) const {
    return with_reservation(request.id, [&](const reservation& hold) -> posting::any {
      if (hold.state == paid) return posting::step{.to = shipped, .shipped_at = request.at};
      if (hold.state == shipped) return unchanged();
      if (!has_units(hold.state)) return refuse_as_ended(hold);
      return refuse(problem_code::wrong_state,
                    "the reservation '{}' is in the state {}; only a paid one ships", hold.id,
                    to_text(hold.state));
    });
  }

  posting::any operator()(const cancel& request) const {
    const auto* hold = std::get_if<reservation>(&subject);
    if (hold == nullptr) return posting::forestall{request.id};
    if (hold->state == cancelled || hold->state == refund_due) return unchanged();
    if ((hold->state == paid || hold->state == shipped) && !request.refund) {
      return refuse(problem_code::wrong_state, "the reservation '{}' is {}; cancelling it needs refund",
                    hold->id, to_text(hold->state));
    }
    return hold->state == shipped ? unchanged() : posting::step{cancelled};
  }

  posting::any operator()(const read_reservation& request) const {
    return with_reservation(request.id, [](const reservation& /*hold*/) { return unchanged(); });
  }

  posting::any operator()(const adjust& request) const { return once(request); }
  posting::any operator()(const set_policy& request) const { return once(request); }
  posting::any operator()(const put_sale& request) const { return request; }
  posting::any operator()(const delete_sale& request) const { return request; }

  posting::any operator()(const auto& /*query*/) const {
    broken_invariant("a command without a key is not decided", __FILE__, __LINE__);
  }

private:
  [[nodiscard]] posting::any take_first(const reserve& request) const {
    posting::take take{.draft = {.id = request.id,
                                 .state = request.state,
                                 .channel = request.channel,
                                 .customer = request.customer,
                                 .fingerprint = fingerprint_of(request)}};
    if (request.state != paid) {
      take.draft.expires_at =
          now + request.ttl.value_or(request.state == cart ? defaults.cart_ttl : defaults.order_ttl);
    }
    for (const request_line& line : request.lines) {
      demand& wanted = demand_for(take, line.sku);
      if (line.warehouse) {
        wanted.named.push_back({*line.warehouse, line.quantity});
      } else {
        wanted.anywhere = line.quantity;
      }
    }
    return take;
  }

  template <class Rule>
  [[nodiscard]] posting::any with_reservation(const reservation_id& id, Rule rule) const {
    if (const auto* hold = std::get_if<reservation>(&subject)) return rule(*hold);
    return refuse(problem_code::unknown_reservation, "there is no reservation '{}'", id);
  }

  template <class StockCall>
  [[nodiscard]] posting::any once(const StockCall& request) const {
    if (std::holds_alternative<std::monostate>(subject)) return request;
    const auto* earlier = std::get_if<StockCall>(&subject);
    if (earlier != nullptr && *earlier == request) return posting::report{request.sku};
    return refuse(problem_code::id_reused, "the id '{}' was used for a different change to '{}'", request.id,
                  request.sku);
  }
};

}  // namespace

posting::any decide(const command& request, const record& subject, instant now,
                    const hold_defaults& defaults) {
  if (const auto* hold = std::get_if<reservation>(&subject); hold != nullptr && hold->is_overdue(now)) {
    return posting::step{expired, hold->expires_at};
  }
  return std::visit(rules{subject, now, defaults}, request);
}

}  // namespace holdfast
