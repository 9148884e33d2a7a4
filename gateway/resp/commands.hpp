#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "holdfast/domain/answers.hpp"
#include "holdfast/domain/commands.hpp"
#include "holdfast/gateway/resp/command_reader.hpp"

namespace holdfast::resp {

/// What a command answers with.
enum class reply_form : std::uint8_t { state, available, sellable };

/// A reply that needs nothing of the node, as RESP.
struct ready_reply {
  std::string bytes;
  bool ends_connection = false;
};

struct node_command {
  command request;
  reply_form form = reply_form::state;
};

/// A command that is wrong gets its error as a `ready_reply`.
[[nodiscard]] std::variant<ready_reply, node_command> interpret(words spoken);

[[nodiscard]] std::string render(const answer& reply, reply_form form);
[[nodiscard]] std::string render_error(const problem& refused);

}  // namespace holdfast::resp
