#include "holdfast/domain/reservations/partial_steps.hpp"

#include <algorithm>
#include <map>

namespace holdfast {
namespace {

/// Hands out what a reservation's lines have to spare.
class line_supply {
public:
  line_supply(const reservation& hold, bool is_return) : hold_(hold), named(hold.lines.size()) {
    for (const reservation_line& line : hold.lines) {
      first_of_.try_emplace(line.sku, left.size());
      left.push_back(is_return ? line.shipped - line.returned : line.held);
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
  const bool is_return = cut.why == cause::restock || cut.why == cause::scrap;
  line_supply supply{hold, is_return};
  cut.quantities = supply.left;
  if (const std::vector<request_line> missing = supply.serve(lines); !missing.empty()) {
    const request_line& first = missing.front();
    return change::confirm{refusal(problem_code::too_many,
                                   "that is {} more of '{}' than the reservation '{}' {}{}", first.quantity,
                                   first.sku, hold.id, is_return ? "has shipped and not had back" : "holds",
                                   first.warehouse ? fmt::format(" in '{}'", *first.warehouse) : "")};
  }
  std::ranges::transform(cut.quantities, supply.left, cut.quantities.begin(), std::minus{});
  return cut;
}

change::any plan_edit(const reservation& hold, const std::vector<request_line>& lines, step_mark mark) {
  line_supply supply{hold, false};
  std::map<sku_name, demand> wanted;
  for (const request_line& line : supply.serve(lines)) {
    demand& more = wanted.try_emplace(line.sku, demand{hold.channel}).first->second;
    line.warehouse ? more.named.push_back({*line.warehouse, line.quantity})
                   : void(more.anywhere = line.quantity);
  }
  change::removal cut{cause::edit, supply.left, std::move(mark), supply.named};
  if (wanted.empty()) return cut;

  change::take take{hold, {}, cause::edit, std::make_shared<const change::removal>(std::move(cut))};
  for (const auto& [sku, more] : wanted)
    take.requests.push_back({sku, more, {}, std::min(more.total(), supply.left_of(sku))});
  return take;
}

}  // namespace holdfast
