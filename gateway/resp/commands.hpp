#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "holdfast/domain/commands/answers.hpp"
#include "holdfast/domain/commands/commands.hpp"
#include "holdfast/gateway/keyring.hpp"
#include "holdfast/gateway/resp/command_reader.hpp"

namespace holdfast::resp {

/// Decides what a command answers with, and which commands may be under way together.
enum class command_kind : std::uint8_t { reservation, receipt, write_off, stock_read };

/// A reply that needs nothing of the node, as RESP.
struct ready_reply {
  std::string bytes;
  bool ends_connection = false;
  std::optional<problem_code> refused;
};

struct node_command {
  command request;
  command_kind kind = command_kind::reservation;
  principal_ptr by;
  bool wants_bulk_reply = false;
};

/// What a connection's own commands have set.
struct session {
  /// Looked up for each command, so that a reload takes effect at once.
  std::string key_hash;
  bool wants_bulk_replies = false;
};

/// A command that is wrong gets its error as a `ready_reply`.
[[nodiscard]] std::variant<ready_reply, node_command> interpret(words spoken, const keyring& keys,
                                                                session& client);

[[nodiscard]] std::string render(const answer& reply, command_kind kind, bool wants_bulk);
[[nodiscard]] std::string render_error(const problem& refused);

}  // namespace holdfast::resp
