#include "holdfast/domain/reservations/lifecycle.hpp"

#include <algorithm>

#include "holdfast/base/ensure.hpp"
#include "holdfast/domain/commands/channel_scope.hpp"
#include "holdfast/domain/journal/digest.hpp"
#include "holdfast/domain/reservations/partial_steps.hpp"

namespace holdfast {
namespace {

using enum hold_state;

change::any unchanged() {
  return change::confirm{};
}

template <class... Arguments>
change::any refuse(problem_code code, fmt::format_string<Arguments...> detail, Arguments&&... arguments) {
  return change::confirm{refusal(code, detail, std::forward<Arguments>(arguments)...)};
}

change::any refuse_as_ended(const reservation& hold) {
  switch (hold.state) {
    case expired: return refuse(problem_code::expired, "the reservation '{}' has expired", hold.id);
    case cancelled: return refuse(problem_code::cancelled, "the reservation '{}' was cancelled", hold.id);
    default:
      return refuse(problem_code::refund_due,
                    "the reservation '{}' was paid after it expired, and could not have its units again",
                    hold.id);
  }
}

/// The demand for `sku`, for lines that are visited SKU by SKU.
demand& demand_for(change::take& take, const sku_name& sku) {
  if (take.requests.empty() || take.requests.back().sku != sku) {
    take.requests.push_back({.sku = sku, .wanted = {.channel = take.draft.channel}});
  }
  return take.requests.back().wanted;
}

change::any take_again(const reservation& hold, instant now) {
  change::take take{.draft = {.id = hold.id,
                              .state = paid,
                              .channel = hold.channel,
                              .customer = hold.customer,
                              .fingerprint = hold.fingerprint,
                              .steps = hold.steps},
                    .why = cause::late_pay,
                    .paid_at = now};
  for (const reservation_line& line : hold.lines) {
    if (line.lapsed == 0) continue;
    demand& wanted = demand_for(take, line.sku);
    wanted.anywhere += line.lapsed - line.named;
    if (line.named > 0) wanted.named.push_back({line.warehouse, line.named});
  }
  return take;
}

change::any refuse_in_state(const reservation& hold, std::string_view rule) {
  if (!has_units(hold.state)) return refuse_as_ended(hold);
  return refuse(problem_code::wrong_state, "the reservation '{}' is in the state {}; {}", hold.id,
                to_text(hold.state), rule);
}

/// Leaves a step with an id to `plan`, unless that id has been used.
change::any once_only(const reservation& hold, step_mark mark, const auto& plan) {
  const auto earlier = std::ranges::find(hold.steps, mark.id, &step_mark::id);
  if (earlier != hold.steps.end()) {
    if (*earlier == mark) return unchanged();
    return refuse(problem_code::id_reused, "the id '{}' was used for a different step of '{}'", mark.id,
                  hold.id);
  }
  if (hold.steps.size() < steps_per_reservation_max) return plan(std::move(mark));
  return refuse(problem_code::too_large,
                "the reservation '{}' has had {} steps with an id, which is the limit", hold.id,
                hold.steps.size());
}

/// A visitor of commands, one rule each.
struct rules {
  const record& subject;
  instant now;
  const hold_defaults& defaults;
  const principal* by;

  change::any operator()(const reserve& request) const {
    const auto* hold = std::get_if<reservation>(&subject);
    if (hold == nullptr) return take_first(request);
    if (hold->fingerprint && hold->fingerprint != fingerprint_of(request)) {
      return refuse(problem_code::id_reused, "the id '{}' was used for a different reservation", request.id);
    }
    return has_units(hold->state) ? unchanged() : refuse_as_ended(*hold);
  }

  change::any operator()(const order& request) const {
    return with_reservation(request.id, [&](const reservation& hold) -> change::any {
      if (hold.state == cart)
        return change::step{cause::order, ordered, now + request.ttl.value_or(defaults.order_ttl)};
      return has_units(hold.state) ? unchanged() : refuse_as_ended(hold);
    });
  }

  change::any operator()(const pay& request) const {
    return with_reservation(request.id, [&](const reservation& hold) -> change::any {
      if (hold.state == cart || hold.state == ordered) return change::step{cause::pay, paid};
      if (hold.state == expired) return take_again(hold, now);
      return has_units(hold.state) ? unchanged() : refuse_as_ended(hold);
    });
  }

  change::any operator()(const ship& request) const {
    return with_reservation(request.id, [&](const reservation& hold) -> change::any {
      const auto plan = [&](std::optional<step_mark> mark) -> change::any {
        if (hold.state != paid && hold.state != shipped)
          return refuse_in_state(hold, "only a paid one ships");
        change::removal cut = remove_all(hold, cause::ship);
        cut.shipped_at = request.at;
        cut.mark = std::move(mark);
        if (request.part) return remove_part(hold, request.part->lines, std::move(cut));
        return hold.state == shipped ? unchanged() : std::move(cut);
      };
      return request.part ? once_only(hold, mark_of(request), plan) : plan({});
    });
  }

  change::any operator()(const cancel& request) const {
    if (!request.part && std::holds_alternative<std::monostate>(subject))
      return change::early_cancel{request.id, by != nullptr ? by->channel : std::nullopt};
    return with_reservation(request.id, [&](const reservation& hold) -> change::any {
      if (hold.state == cancelled || hold.state == refund_due) return unchanged();
      const auto plan = [&](std::optional<step_mark> mark) -> change::any {
        if ((hold.state == paid || hold.state == shipped) && !request.refund)
          return refuse_in_state(hold, "cancelling it needs refund");
        if (hold.state == expired)
          return request.part ? refuse_as_ended(hold) : change::step{cause::cancel, cancelled};
        const cause why = request.restock ? cause::cancel : cause::write_off;
        if (request.part) return remove_part(hold, request.part->lines, {why, {}, std::move(mark)});
        return hold.state == shipped ? unchanged() : remove_all(hold, why);
      };
      return request.part ? once_only(hold, mark_of(request), plan) : plan({});
    });
  }

  change::any operator()(const return_goods& request) const {
    return with_reservation(request.id, [&](const reservation& hold) {
      return once_only(hold, mark_of(request), [&](step_mark mark) {
        if (hold.state != paid && hold.state != shipped)
          return refuse_in_state(hold, "nothing of it has shipped");
        return remove_part(hold, request.part.lines,
                           {.why = request.restock ? cause::restock : cause::scrap,
                            .mark = std::move(mark),
                            .returned_to = request.warehouse});
      });
    });
  }

  change::any operator()(const edit& request) const {
    return with_reservation(request.id, [&](const reservation& hold) {
      return once_only(hold, mark_of(request), [&](step_mark mark) {
        if (hold.state > paid) return refuse_in_state(hold, "it holds nothing to edit");
        return plan_edit(hold, request.wanted.lines, std::move(mark));
      });
    });
  }

  change::any operator()(const extend& request) const {
    return with_reservation(request.id, [&](const reservation& hold) -> change::any {
      if (!hold.deadline()) return refuse_in_state(hold, "it has no deadline");
      return now + request.ttl > hold.deadline() ? change::step{cause::extend, hold.state, now + request.ttl}
                                                 : unchanged();
    });
  }

  change::any operator()(const read_reservation& request) const {
    return with_reservation(request.id, [](const reservation& /*hold*/) { return unchanged(); });
  }

  change::any operator()(const adjust& request) const { return once(request, request); }
  change::any operator()(const set_policy& request) const { return once(request, request); }
  change::any operator()(const count_stock& request) const {
    change::any action = once(request, change::count{request});
    if (auto* repeat = std::get_if<change::report>(&action)) repeat->count = request;
    return action;
  }
  change::any operator()(const transfer_stock& request) const { return once(request, request); }
  change::any operator()(const move_quota& request) const { return once(request, request); }
  change::any operator()(const put_sale& request) const { return request; }
  change::any operator()(const delete_sale& request) const { return request; }

  change::any operator()(const auto& /*query*/) const {
    broken_invariant("a command without a key is not decided", __FILE__, __LINE__);
  }

private:
  [[nodiscard]] change::any take_first(const reserve& request) const {
    change::take take{.draft = {.id = request.id,
                                .state = request.state,
                                .channel = request.channel,
                                .customer = request.customer,
                                .fingerprint = fingerprint_of(request)},
                      .why = request.already_sold ? cause::already_sold : cause::reserve};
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
  [[nodiscard]] change::any with_reservation(const reservation_id& id, Rule rule) const {
    if (const auto* hold = std::get_if<reservation>(&subject)) return rule(*hold);
    return refuse(problem_code::unknown_reservation, "there is no reservation '{}'", id);
  }

  template <class StockCall>
  [[nodiscard]] change::any once(const StockCall& request, change::any first_time) const {
    if (std::holds_alternative<std::monostate>(subject)) return first_time;
    const auto* earlier = std::get_if<StockCall>(&subject);
    if (earlier != nullptr && *earlier == request) return change::report{request.sku};
    return refuse(problem_code::id_reused, "the id '{}' was used for a different change to '{}'", request.id,
                  request.sku);
  }
};

}  // namespace

change::any decide(const command& request, const record& subject, instant now, const hold_defaults& defaults,
                   const principal* by) {
  if (const auto* hold = std::get_if<reservation>(&subject)) {
    if (hold->is_overdue(now)) return remove_all(*hold, cause::expire);
    if (std::optional<problem> refused = check_reach(*hold, by)) return change::confirm{std::move(refused)};
  }
  return std::visit(rules{subject, now, defaults, by}, request);
}

}  // namespace holdfast
