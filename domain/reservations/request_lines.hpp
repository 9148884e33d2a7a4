#pragma once

#include <optional>
#include <vector>

#include "holdfast/domain/commands/validator.hpp"

namespace holdfast {

struct request_line {
  sku_name sku;
  units quantity = 0;
  std::optional<warehouse_name> warehouse;

  friend bool operator==(const request_line&, const request_line&) = default;
};

/// Sums the lines that repeat a SKU and warehouse. The SKUs stay in the order in which they first appear, and
/// the lines of each stand together, in warehouse order.
void sum_lines(std::vector<request_line>& lines);

/// There must be at least one. If they pass, they are summed.
void validate_lines(validator& check, std::vector<request_line>& lines);

/// Some of a reservation's units. A line without a warehouse uses the reservation's lines in order.
struct step_lines {
  /// Unique within the reservation.
  change_id id;
  std::vector<request_line> lines;

  void validate(validator& check) {
    check.name("the step's id", id);
    validate_lines(check, lines);
  }
};

}  // namespace holdfast
