#include "holdfast/domain/definitions/kit.hpp"

namespace holdfast {

problem has_no_stock(const sku_name& kit_name, const std::vector<component>& components) {
  problem refused =
      refusal(problem_code::invalid, "'{}' is a kit, and has no stock of its own; it stands for", kit_name);
  for (const component& part : components) {
    refused.detail +=
        fmt::format("{} {} of '{}'", &part == components.data() ? "" : ",", part.quantity, part.sku);
  }
  return refused;
}

}  // namespace holdfast
