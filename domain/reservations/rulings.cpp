#include "holdfast/domain/reservations/rulings.hpp"

namespace holdfast {

change::any as_it_stands(const reservation& hold) {
  switch (hold.state) {
    case hold_state::expired:
      return refuse(problem_code::expired, "the reservation '{}' has expired", hold.id);
    case hold_state::cancelled:
      return refuse(problem_code::cancelled, "the reservation '{}' was cancelled", hold.id);
    case hold_state::refund_due:
      return refuse(problem_code::refund_due,
                    "the reservation '{}' was paid after it expired, and could not have its units again",
                    hold.id);
    case hold_state::waiting: {
      problem refused = refusal(problem_code::waiting, "the reservation '{}' is on the wait-list for '{}'",
                                hold.id, hold.details->wait.value().sku);
      refused.place = hold.place;
      return change::confirm{std::move(refused)};
    }
    default: return unchanged();
  }
}

change::any refuse_in_state(const reservation& hold, std::string_view rule) {
  if (!has_units(hold.state)) return as_it_stands(hold);
  return refuse(problem_code::wrong_state, "the reservation '{}' is in the state {}; {}", hold.id,
                to_text(hold.state), rule);
}

reservation heading_of(const reservation& hold) {
  return {.id = hold.id,
          .state = hold.state,
          .channel = hold.channel,
          .customer = hold.customer,
          .expires_at = hold.expires_at,
          .fingerprint = hold.fingerprint,
          .details = hold.details};
}

void request_lines(change::take& take, const std::vector<request_line>& lines) {
  take.requests.reserve(lines.size());
  for (const request_line& line : lines) {
    if (take.requests.empty() || take.requests.back().sku != line.sku) {
      take.requests.push_back(
          {.sku = line.sku,
           .wanted = {.channel = take.draft.channel, .warehouses = take.draft.details->source.warehouses}});
    }
    demand& wanted = take.requests.back().wanted;
    line.warehouse ? wanted.named.push_back({*line.warehouse, line.quantity})
                   : void(wanted.anywhere += line.quantity);
  }
}

change::any take_afresh(change::take&& take, const stocked_lines& wanted) {
  if (wanted.refused()) return change::confirm{wanted.refused()};
  if (take.draft.details->kits != wanted.kits()) take.draft.details.change().kits = wanted.kits();
  request_lines(take, wanted.lines());
  return unless_too_wide(std::move(take));
}

change::any unless_too_wide(change::take&& take) {
  const std::size_t warehouses = take.draft.details->source.warehouses->size();
  if (take.requests.size() * warehouses <= sourcing_pairs_max) return std::move(take);
  return refuse(problem_code::too_large, "{} SKUs in {} warehouses are more than the limit of {} pairs",
                take.requests.size(), warehouses, sourcing_pairs_max);
}

}  // namespace holdfast
