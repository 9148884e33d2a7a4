#pragma once

#include <optional>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "holdfast/domain/reservations/request_lines.hpp"
#include "holdfast/domain/reservations/reservation.hpp"

namespace holdfast {

/// The components of some kits, by name.
using kit_map = boost::unordered_flat_map<sku_name, std::vector<component>>;

/// What a decision takes the kits to be. It may be out of date or lack some, since the writer checks it.
struct kit_beliefs {
  const kit_map& known;
  /// Those that the decision has relied on.
  std::vector<kit> assumed;
};

/// A request's lines, with each kit replaced by its components.
class stocked_lines {
public:
  /// The kits that `hold` remembers come before any definition. `asked` must outlive this.
  stocked_lines(const std::vector<request_line>& asked, const reservation* hold, kit_beliefs& beliefs);

  /// If they are too many or too large. Nothing else is good then.
  [[nodiscard]] const std::optional<problem>& refused() const { return refused_; }
  [[nodiscard]] const std::vector<request_line>& lines() const { return kits_.empty() ? asked_ : expanded_; }
  [[nodiscard]] const std::vector<ordered_kit>& kits() const { return kits_; }

private:
  void expand(const request_line& line, const std::vector<component>& components);

  const std::vector<request_line>& asked_;
  std::vector<request_line> expanded_;
  std::vector<ordered_kit> kits_;
  std::optional<problem> refused_;
};

/// For a step that is refused for naming SKUs which `hold` lacks: one of them may be a kit.
void assume_no_other_kits(const std::vector<request_line>& lines, const reservation& hold,
                          kit_beliefs& beliefs);

}  // namespace holdfast
