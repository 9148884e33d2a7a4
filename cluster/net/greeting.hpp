#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "holdfast/persistence/membership.hpp"

namespace holdfast::net {

/// What each end of a new link says first. The caller speaks first, so a stranger is told nothing but why it
/// is refused. The form is the same in every version:
///
///     HOLDFAST oldest newest from to ledger
///     REFUSED cause
struct greeting {
  /// Padded with spaces to this length, so that reading one never takes a byte of what follows.
  static constexpr std::size_t length = 256;

  int oldest_version = 0;
  int newest_version = 0;
  node_number from{};
  node_number to{};
  std::string ledger;
};

[[nodiscard]] std::string to_text(const greeting& said);
[[nodiscard]] std::string refusal_text(std::string_view cause);

/// Returns the peer, if `heard` is the greeting of a node that may link to `own`. Otherwise throws
/// `std::runtime_error` with the cause.
[[nodiscard]] node_number check_greeting(const greeting& own, const std::string& heard);

}  // namespace holdfast::net
