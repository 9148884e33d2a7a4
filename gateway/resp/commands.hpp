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
};

/// A command that is wrong gets its error as a `ready_reply`. `key_hash` is of the connection's key, which
/// `AUTH` sets.
[[nodiscard]] std::variant<ready_reply, node_command> interpret(words spoken, const keyring& keys,
                                                                std::string& key_hash);

[[nodiscard]] std::string render(const answer& reply, command_kind kind);
[[nodiscard]] std::string render_error(const problem& refused);

}  // namespace holdfast::resp
