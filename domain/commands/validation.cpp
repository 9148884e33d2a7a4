#include "holdfast/domain/commands/validation.hpp"

namespace holdfast {

std::optional<problem> normalise(command& request) {
  validator check;
  std::visit([&](auto& each) { each.validate(check); }, request);
  return std::move(check).verdict();
}

}  // namespace holdfast
