#include "holdfast/domain/reservations/partial_steps.hpp"

#include <algorithm>
#include <map>

namespace holdfast {
namespace {

units held_in(const reservation_line& line) {
  return line.held;
}

units on_shelf_of(const reservation_line& line) {
  return line.held - line.preordered;
}

units out_of(const reservation_line& line) {
  return line.shipped - line.returned;
}

/// Hands out what a reservation's lines have to spare.
class line_supply {
public:
  line_supply(const reservation& hold, units (*to_spare)(const reservation_line&))
      : hold_(hold), named(hold.lines.size()) {
    for (const reservation_line& line : hold.lines) {
      first_of_.try_emplace(line.sku, left.size());
      left.push_back(to_spare(line));
    }
  }

  /// Serves the lines that name a warehouse first. Returns what is missing of each that could not be filled.
  std::vector<request_line> serve(const std::vector<request_line>& lines) {
    std::vector<request_line> missing;
    for (const bool is_named : {true, false}) {
      for (const request_line& line : lines) {
        if (line.warehouse.has_value() != is_named) continue;
        if (const units rest = draw(line); rest > 0) missing.push_back({line.sku, rest, line.warehouse});
      }
    }
    return missing;
  }

  [[nodiscard]] units left_of(const sku_name& sku) const {
    units sum = 0;
    for (std::size_t at = first_of(sku); is_of(at, sku); ++at) sum += left[at];
    return sum;
  }

private:
  [[nodiscard]] std::size_t first_of(const sku_name& sku) const {
    return first_of_.contains(sku) ? first_of_.at(sku) : left.size();
  }

  [[nodiscard]] bool is_of(std::size_t at, const sku_name& sku) const {
    return at < left.size() && hold_.lines[at].sku == sku;
  }

  units draw(const request_line& wanted) {
    units rest = wanted.quantity;
    for (std::size_t at = first_of(wanted.sku); is_of(at, wanted.sku); ++at) {
      if (wanted.warehouse && wanted.warehouse != hold_.lines[at].warehouse) continue;
      const units drawn = std::min(rest, left[at]);
      left[at] -= drawn;
      rest -= drawn;
      if (wanted.warehouse) named[at] += drawn;
    }
    return rest;
  }

  const reservation& hold_;
  std::map<sku_name, std::size_t> first_of_;

public:
  /// For each line of the reservation.
  std::vector<units> left;
  std::vector<units> named;
};

}  // namespace

change::removal remove_all(const reservation& hold, cause why) {
  change::removal cut{why};
  cut.quantities.reserve(hold.lines.size());
  for (const reservation_line& line : hold.lines) cut.quantities.push_back(line.held);
  return cut;
}

change::any remove_part(const reservation& hold, const std::vector<request_line>& lines,
                        change::removal cut) {
  const bool is_return = cut.why == cause::restock || cut.why == cause::scrap || cut.why == cause::unship;
  const auto fill = [&](units (*to_spare)(const reservation_line&)) {
    line_supply supply{hold, to_spare};
    cut.quantities = supply.left;
    std::vector<request_line> missing = supply.serve(lines);
    std::ranges::transform(cut.quantities, supply.left, cut.quantities.begin(), std::minus{});
    cut.named = std::move(supply.named);
    return missing;
  };
  // A shipment that needs pre-ordered units too is refused when it is posted.
  if (cut.why == cause::ship && hold.has_preordered() && fill(on_shelf_of).empty()) return cut;
  const std::vector<request_line> missing = fill(is_return ? out_of : held_in);
  if (missing.empty()) return cut;
  const request_line& first = missing.front();
  return change::confirm{
      refusal(problem_code::too_many, "that is {} more of '{}' than the reservation '{}' {}{}",
              first.quantity, first.sku, hold.id, is_return ? "has shipped and not had back" : "holds",
              first.warehouse ? fmt::format(" in '{}'", *first.warehouse) : ""),
      first.warehouse};
}

change::any plan_edit(const reservation& hold, change::take take, const stocked_lines& wanted,
                      std::optional<step_mark> mark) {
  if (wanted.refused()) return change::confirm{wanted.refused()};
  if (take.draft.details->kits != wanted.kits()) take.draft.details.change().kits = wanted.kits();
  line_supply supply{hold, held_in};
  std::vector<request_line> more = supply.serve(wanted.lines());
  std::ranges::stable_sort(more, {}, &request_line::sku);
  request_lines(take, more);
  for (sku_request& part : take.requests)
    part.relocated = std::min(part.wanted.total(), supply.left_of(part.sku));
  take.exchange = std::make_shared<const change::removal>(
      change::removal{cause::edit, supply.left, std::move(mark), supply.named});
  return unless_too_wide(std::move(take));
}

}  // namespace holdfast
