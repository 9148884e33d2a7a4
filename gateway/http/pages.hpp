#pragma once

#include "holdfast/gateway/http/exchange.hpp"

namespace holdfast::http {

// Files that are built into the program.

[[nodiscard]] response console_page();
[[nodiscard]] response console_file(std::string_view name);
[[nodiscard]] response openapi_document();

}  // namespace holdfast::http
