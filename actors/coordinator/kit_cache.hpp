#pragma once

#include <span>

#include "holdfast/domain/reservations/kit_lines.hpp"

namespace holdfast {

/// The kits that the writer has told a coordinator of. The writer checks every use, so a stale or forgotten
/// one costs a round trip and nothing else.
class kit_cache {
public:
  [[nodiscard]] const kit_map& known() const { return known_; }

  void learn(std::span<const kit> kits) {
    if (components_ > components_max) *this = {};
    for (const kit& each : kits) {
      each.components.empty() ? void(known_.erase(each.name)) : void(known_[each.name] = each.components);
      components_ += each.components.size();
    }
  }

private:
  static constexpr std::size_t components_max = 262'144;

  kit_map known_;
  std::size_t components_ = 0;
};

}  // namespace holdfast
