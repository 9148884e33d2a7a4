#include "simulator/model/grants.hpp"
#include "simulator/model/rules.hpp"
#include "simulator/model/sales.hpp"

namespace holdfast::testing::model {
namespace {

/// How the lines of a request fall on the lines of a reservation.
struct selection {
  /// For each line of the reservation: the units that are meant, and those of them that are meant by name.
  std::vector<units> drawn;
  std::vector<units> named;
  /// What the reservation does not have.
  line_sums missing;
};

units held_units(const booking_line& line) {
  return line.held;
}

units unreturned_units(const booking_line& line) {
  return line.shipped - line.returned;
}

/// Lines that name a warehouse come first. The others use the reservation's lines in order.
selection select_units(const booking& hold, const line_sums& lines, units (*has)(const booking_line&)) {
  selection found{std::vector<units>(hold.lines.size()), std::vector<units>(hold.lines.size())};
  for (const bool is_named : {true, false}) {
    for (auto [wanted, rest] : lines) {
      if (wanted.second.has_value() != is_named) continue;
      for (std::size_t at = 0; at < hold.lines.size(); ++at) {
        const booking_line& line = hold.lines[at];
        if (line.sku != wanted.first || (is_named && line.warehouse != wanted.second)) continue;
        const units drawn = std::min(rest, has(line) - found.drawn[at]);
        found.drawn[at] += drawn;
        found.named[at] += is_named ? drawn : 0;
        rest -= drawn;
      }
      if (rest > 0) found.missing[wanted] = rest;
    }
  }
  return found;
}

/// Without a part, all that is held.
selection select_held(const booking& hold, const std::optional<step_lines>& part) {
  if (part) return select_units(hold, summed(part->lines), held_units);
  selection all;
  for (const booking_line& line : hold.lines) all.drawn.push_back(line.held);
  return all;
}

/// Leaves a step to `rule` unless its id has been used. `rule` is given the reservation with the step noted.
ruling once_for_id(booking hold, const std::optional<step_lines>& part, step_terms terms, const auto& rule) {
  if (!part) return rule(hold);
  terms.lines = summed(part->lines);
  const auto [earlier, is_new] = hold.steps.emplace(part->id, terms);
  if (is_new) return rule(hold);
  return earlier->second == terms ? no_change() : refused_as(problem_code::id_reused);
}

void drop_held(booking_line& line, units quantity) {
  line.held -= quantity;
  line.named = std::min(line.named, line.held);
}

void free_units(draft& change, const booking& hold, const booking_line& line, units quantity) {
  const units before = change.after.shelf_of(line.sku, line.warehouse).available();
  shelf& local = change.move(line.sku, line.warehouse, hold.held_in(), account::free, quantity);
  local.allow_for_release(hold.channel, local.available() - before);
}

void send_away(draft& change, const booking& hold, const booking_line& line, units quantity,
               instant left_at) {
  change.move(line.sku, line.warehouse, hold.held_in(), account::outside, quantity)
      .physical_moves.emplace_back(left_at, -quantity);
}

void store_or_end(draft& change, booking hold) {
  const auto has_any = [&](units booking_line::*figure) {
    return std::ranges::any_of(hold.lines, [&](const booking_line& line) { return line.*figure > 0; });
  };
  if (!has_any(&booking_line::held)) {
    hold.state = has_any(&booking_line::shipped) ? hold_state::shipped : hold_state::cancelled;
    hold.expires_at.reset();
  }
  change.store(std::move(hold));
}

bool has_been_paid(const booking& hold) {
  return hold.state == hold_state::paid || hold.state == hold_state::shipped;
}

/// Whether the last count already found these goods gone.
bool was_counted(const shelf& local, const ship& request) {
  return request.at && request.at <= local.counted_at;
}

void ship_units(const situation& at, draft& change, booking hold, const ship& request,
                const selection& part) {
  for (std::size_t index = 0; index < hold.lines.size(); ++index) {
    booking_line& line = hold.lines[index];
    const units quantity = part.drawn[index];
    if (was_counted(at.before.shelf_of(line.sku, line.warehouse), request)) {
      free_units(change, hold, line, quantity);
    } else {
      send_away(change, hold, line, quantity, request.at.value_or(at.now));
    }
    line.shipped += quantity;
    drop_held(line, quantity);
  }
  if (request.at) hold.shipped_at = request.at;
  settle_shipped_charges(hold);
  store_or_end(change, std::move(hold));
}

void cancel_units(const situation& at, draft& change, booking hold, bool restock, const selection& part) {
  for (std::size_t index = 0; index < hold.lines.size(); ++index) {
    booking_line& line = hold.lines[index];
    const units quantity = part.drawn[index];
    // In a shortfall there may be fewer on hand than are written off.
    const units lost = restock ? 0 : std::min(quantity, at.before.shelf_of(line.sku, line.warehouse).on_hand);
    if (lost > 0) send_away(change, hold, line, lost, at.now);
    free_units(change, hold, line, quantity - lost);
    drop_held(line, quantity);
    charge_allowances(change.after, hold, line.sku, -quantity);
  }
  store_or_end(change, std::move(hold));
}

void return_units(const situation& at, draft& change, booking hold, const return_goods& request,
                  const selection& part) {
  for (std::size_t index = 0; index < hold.lines.size(); ++index) {
    booking_line& line = hold.lines[index];
    const units quantity = part.drawn[index];
    line.returned += quantity;
    if (!request.restock || quantity == 0) continue;
    change
        .move(line.sku, request.warehouse.value_or(line.warehouse), account::outside, account::free, quantity)
        .physical_moves.emplace_back(at.now, quantity);
  }
  change.store(std::move(hold));
}

void edit_units(const situation& at, draft& change, booking hold, const selection& kept) {
  std::map<sku_name, units> growth;
  for (std::size_t index = 0; index < hold.lines.size(); ++index) {
    booking_line& line = hold.lines[index];
    free_units(change, hold, line, line.held - kept.drawn[index]);
    growth[line.sku] -= line.held - kept.drawn[index];
    line.held = kept.drawn[index];
    line.named = kept.named[index];
    line.quantity = line.held + line.shipped;
  }
  std::erase_if(hold.lines, [](const booking_line& line) { return line.quantity == 0; });
  grant(at, change, hold, kept.missing, grant_kind::ordinary);
  for (const auto& [line, quantity] : kept.missing) growth[line.first] += quantity;
  for (const auto& [sku, quantity] : growth) charge_allowances(change.after, hold, sku, quantity);
  change.store(std::move(hold));
}

}  // namespace

ruling rule_on_step(const situation& at, const booking& hold, const ship& request) {
  return once_for_id(hold, request.part, {.step = "ship", .at = request.at}, [&](const booking& noted) {
    if (!has_been_paid(hold)) return refused_in_state_of(hold);
    if (hold.state == hold_state::shipped && !request.part) return no_change();
    const selection part = select_held(hold, request.part);
    if (!part.missing.empty()) return refused_as(problem_code::too_many);
    for (std::size_t index = 0; index < hold.lines.size(); ++index) {
      const shelf& local = at.before.shelf_of(hold.lines[index].sku, hold.lines[index].warehouse);
      if (!was_counted(local, request) && local.on_hand < part.drawn[index])
        return refused_as(problem_code::not_on_hand);
    }
    return changing(
        [&at, &request, noted, part](draft& change) { ship_units(at, change, noted, request, part); });
  });
}

ruling rule_on_step(const situation& at, const booking& hold, const cancel& request) {
  if (hold.state == hold_state::cancelled || hold.state == hold_state::refund_due) return no_change();
  const step_terms terms{.step = "cancel", .refund = request.refund, .restock = request.restock};
  return once_for_id(hold, request.part, terms, [&](const booking& noted) {
    if ((has_been_paid(hold) && !request.refund) || (hold.state == hold_state::expired && request.part))
      return refused_in_state_of(hold);
    if (hold.state == hold_state::shipped && !request.part) return no_change();
    const selection part = select_held(hold, request.part);
    if (!part.missing.empty()) return refused_as(problem_code::too_many);
    return changing([&at, &request, noted, part](draft& change) {
      cancel_units(at, change, noted, request.restock, part);
    });
  });
}

ruling rule_on_step(const situation& at, const booking& hold, const return_goods& request) {
  const step_terms terms{.step = "return", .restock = request.restock, .warehouse = request.warehouse};
  return once_for_id(hold, request.part, terms, [&](const booking& noted) {
    if (!has_been_paid(hold)) return refused_in_state_of(hold);
    const selection part = select_units(hold, summed(request.part.lines), unreturned_units);
    if (!part.missing.empty()) return refused_as(problem_code::too_many);
    return changing(
        [&at, &request, noted, part](draft& change) { return_units(at, change, noted, request, part); });
  });
}

ruling rule_on_step(const situation& at, const booking& hold, const edit& request) {
  return once_for_id(hold, request.wanted, {.step = "edit"}, [&](const booking& noted) {
    if (!hold.has_deadline() && hold.state != hold_state::paid) return refused_in_state_of(hold);
    const selection kept = select_held(hold, request.wanted);
    std::map<sku_name, units> given_up;
    for (std::size_t index = 0; index < hold.lines.size(); ++index)
      given_up[hold.lines[index].sku] += hold.lines[index].held - kept.drawn[index];
    return rule_on_grant(
        at, hold, kept.missing, grant_kind::ordinary,
        [&at, noted, kept](draft& change) { edit_units(at, change, noted, kept); }, given_up);
  });
}

void expire(draft& change, booking hold) {
  for (booking_line& line : hold.lines) {
    if (line.named > 0) hold.lapsed[{line.sku, line.warehouse}] += line.named;
    if (line.held > line.named) hold.lapsed[{line.sku, std::nullopt}] += line.held - line.named;
    free_units(change, hold, line, line.held);
    charge_allowances(change.after, hold, line.sku, -line.held);
    drop_held(line, line.held);
  }
  hold.state = hold_state::expired;
  change.store(std::move(hold));
}

}  // namespace holdfast::testing::model
