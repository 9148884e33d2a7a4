#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "holdfast/domain/commands/commands.hpp"

namespace holdfast::http {

// A request and a response without the wire, so that only one file needs Beast.

using header_value = std::optional<std::string_view>;

struct request {
  std::string_view method;
  std::string_view target;
  std::string_view body;

  header_value host;
  header_value origin;
  header_value authorization;
  header_value content_type;
  header_value idempotency_key;
  header_value webhook_id;
  header_value webhook_timestamp;
  header_value webhook_signature;
  header_value stripe_signature;
};

struct response {
  int status = 200;
  std::string_view content_type = "application/json";
  std::string body;
  std::vector<std::pair<std::string_view, std::string>> headers;
  std::optional<problem_code> refused;
};

/// Which route asked, where several share a command.
enum class view : std::uint8_t { plain, readiness, stripe_payment };

struct node_call {
  command request;
  view shown_as = view::plain;
  principal_ptr by;
};

/// A request that is wrong, or needs nothing of the node, has its response at once.
using routed = std::variant<response, node_call>;

}  // namespace holdfast::http
