#include "simulator/model/steps.hpp"

#include "simulator/model/kits.hpp"

namespace holdfast::testing::model {
namespace {

constexpr millis caller_lead_max = std::chrono::minutes{5};

/// Returns what is still wanted.
units draw_in_order(const booking& hold, const line_sums::key_type& wanted, units rest,
                    const line_figures& limit, selection& found) {
  const auto& [sku, warehouse] = wanted;
  for (std::size_t at = 0; at < hold.lines.size(); ++at) {
    const booking_line& line = hold.lines[at];
    if (line.sku != sku || (warehouse && line.warehouse != warehouse)) continue;
    const units drawn = std::clamp<units>(limit[at] - found.drawn[at], 0, rest);
    found.drawn[at] += drawn;
    found.named[at] += warehouse ? drawn : 0;
    rest -= drawn;
  }
  return rest;
}

}  // namespace

selection select_units(const booking& hold, const line_sums& lines, const std::vector<line_figures>& limits) {
  selection found{line_figures(hold.lines.size()), line_figures(hold.lines.size())};
  for (const bool is_named : {true, false}) {
    for (auto [wanted, rest] : lines) {
      if (wanted.second.has_value() != is_named) continue;
      for (const line_figures& limit : limits) rest = draw_in_order(hold, wanted, rest, limit, found);
      if (rest > 0) found.missing[wanted] = rest;
    }
  }
  return found;
}

line_sums stocked_lines_of(const situation& at, const booking& hold, const step_lines& part) {
  return unpack_kits(at.before, summed(part.lines), hold.kits).lines;
}

ruling refused_as_too_many(const situation& at, const selection& part) {
  return at.before.has_unknown(part.missing)
             ? refused_as(problem_code::too_many, problem_code::unknown_warehouse)
             : refused_as(problem_code::too_many);
}

bool is_too_far_ahead(const std::optional<instant>& time, instant now) {
  return time > now + caller_lead_max;
}

ruling once_for_id(booking hold, const std::optional<step_lines>& part, step_terms terms,
                   const std::function<ruling(const booking&)>& rule) {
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

void store_or_end(draft& change, booking hold) {
  if (!hold.has_any(&booking_line::held)) {
    hold.state = hold.has_any(&booking_line::shipped) ? hold_state::shipped : hold_state::cancelled;
    hold.expires_at.reset();
  }
  change.store(std::move(hold));
}

}  // namespace holdfast::testing::model
