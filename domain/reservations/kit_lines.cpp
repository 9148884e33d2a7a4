#include "holdfast/domain/reservations/kit_lines.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "holdfast/domain/limits.hpp"

namespace holdfast {

stocked_lines::stocked_lines(const std::vector<request_line>& asked, const reservation* hold,
                             kit_beliefs& beliefs)
    : asked_(asked) {
  std::map<sku_name, const std::vector<component>*> remembered;
  if (hold != nullptr) {
    for (const ordered_kit& each : hold->details->kits) remembered.emplace(each.sku, &each.components);
  }
  const auto is_kit = [&](const request_line& line) {
    return remembered.contains(line.sku) || beliefs.known.contains(line.sku);
  };
  if ((remembered.empty() && beliefs.known.empty()) || std::ranges::none_of(asked, is_kit)) return;
  for (auto line = asked.begin(); line != asked.end() && !refused_; ++line) {
    if (remembered.contains(line->sku)) {
      expand(*line, *remembered.at(line->sku));
    } else if (const auto defined = beliefs.known.find(line->sku); defined != beliefs.known.end()) {
      beliefs.assumed.push_back({line->sku, defined->second});
      expand(*line, defined->second);
    } else {
      expanded_.push_back(*line);
    }
  }
  if (refused_) return;
  validator check;
  validate_lines(check, expanded_);
  refused_ = std::move(check).verdict();
  if (refused_) refused_->detail.insert(0, "with its kits counted as their components, ");
}

void stocked_lines::expand(const request_line& line, const std::vector<component>& components) {
  // The lines of one SKU stand together.
  if (kits_.empty() || kits_.back().sku != line.sku) kits_.push_back({line.sku, 0, components});
  kits_.back().quantity += line.quantity;
  for (const component& part : components) {
    if (line.quantity > quantity_max / part.quantity) {
      refused_ = refusal(problem_code::invalid, "{} of '{}' are more than {} of '{}'", line.quantity,
                         line.sku, quantity_max, part.sku);
      return;
    }
    expanded_.push_back({part.sku, line.quantity * part.quantity, line.warehouse});
  }
  if (expanded_.size() <= lines_per_request_max) return;
  refused_ = refusal(problem_code::too_large,
                     "with its kits counted as their components, the request has more than {} lines",
                     lines_per_request_max);
}

void assume_no_other_kits(const std::vector<request_line>& lines, const reservation& hold,
                          kit_beliefs& beliefs) {
  std::set<sku_name> seen;
  for (const reservation_line& line : hold.lines) seen.insert(line.sku);
  for (const request_line& line : lines) {
    if (seen.insert(line.sku).second) beliefs.assumed.push_back({line.sku});
  }
}

}  // namespace holdfast
