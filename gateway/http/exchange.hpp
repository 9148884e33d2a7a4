#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "holdfast/domain/commands.hpp"

namespace holdfast::http {

// A request and a response without the wire, so that only one file needs Beast.

struct request {
  std::string_view method;
  std::string_view target;
  std::optional<std::string_view> idempotency_key;
  std::string_view body;
};

struct response {
  int status = 200;
  std::string_view content_type = "application/json";
  std::string body;
  std::vector<std::pair<std::string_view, std::string>> headers;
};

/// Which route asked, where several share a command.
enum class view : std::uint8_t { plain, readiness };

struct node_call {
  command request;
  view shown_as = view::plain;
};

}  // namespace holdfast::http
