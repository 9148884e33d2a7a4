#pragma once

#include <string_view>

namespace holdfast::cli {

/// Logs go to standard error, with times in UTC. In "json", each is one object on one line.
void start_logging(std::string_view format, std::string_view level);

}  // namespace holdfast::cli
