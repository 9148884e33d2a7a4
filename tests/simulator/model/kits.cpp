#include "simulator/model/kits.hpp"

namespace holdfast::testing::model {

stocked_lines unpack_kits(const shop& state, const line_sums& asked, const kit_map& remembered) {
  stocked_lines found;
  for (const auto& [line, quantity] : asked) {
    const auto& [name, warehouse] = line;
    const sku_sums defined = state.kits.contains(name) ? summed(state.kits.at(name).components) : sku_sums{};
    const sku_sums& components = remembered.contains(name) ? remembered.at(name).components : defined;
    if (components.empty()) {
      found.lines[line] += quantity;
      continue;
    }
    for (const auto& [sku, each] : components) found.lines[{sku, warehouse}] += each * quantity;
    found.kits[name].quantity += quantity;
    found.kits[name].components = components;
    found.has_outdated_kit = found.has_outdated_kit || components != defined;
  }
  return found;
}

sku_name leading_sku_of(const shop& state, const std::vector<request_line>& asked) {
  const line_sums stocked = unpack_kits(state, summed(asked)).lines;
  for (const request_line& line : asked) {
    const auto defined = state.kits.find(line.sku);
    for (const component& each :
         defined != state.kits.end() ? defined->second.components : std::vector{component{line.sku}}) {
      if (stocked.contains({each.sku, std::nullopt})) return each.sku;
    }
  }
  return {};
}

}  // namespace holdfast::testing::model
