#include "holdfast/domain/commands/commands.hpp"

namespace holdfast {

const command_description& description_of(const command& request) {
  return *std::visit([]<class Command>(const Command&) { return &Command::description; }, request);
}

}  // namespace holdfast
