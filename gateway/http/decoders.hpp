#pragma once

#include <vector>

#include "holdfast/gateway/http/route_input.hpp"

namespace holdfast::http {

/// Checks the form of its input, and throws `bad_request`. The node checks the values.
using decoder = command (*)(const route_input&);

struct command_route {
  command_description description;
  decoder decode;
};

/// Of every command that has a route.
[[nodiscard]] std::vector<command_route> command_routes();

}  // namespace holdfast::http
