#pragma once

#include "holdfast/domain/commands/description.hpp"
#include "holdfast/domain/commands/validator.hpp"

namespace holdfast {

struct metrics_text;
struct node_status;
struct reconciliation;

/// Runs a pass of the reconciler.
struct reconcile {
  static constexpr command_description description{"POST /v1/reconciliation", access_right::administer,
                                                   channel_scope::refused, call_kind::stock};
  using answer_type = reconciliation;
  [[nodiscard]] static no_key key() { return {}; }
  static void validate(validator& /*check*/) {}
};

/// Reads the last pass.
struct read_reconciliation {
  static constexpr command_description description{"GET /v1/reconciliation", access_right::read,
                                                   channel_scope::refused, call_kind::read};
  using answer_type = reconciliation;
  [[nodiscard]] static no_key key() { return {}; }
  static void validate(validator& /*check*/) {}
};

struct read_status {
  static constexpr command_description description{"GET /v1/cluster", access_right::read,
                                                   channel_scope::unrestricted, call_kind::read};
  using answer_type = node_status;
  [[nodiscard]] static no_key key() { return {}; }
  static void validate(validator& /*check*/) {}
};

struct read_metrics {
  static constexpr command_description description{"GET /metrics", access_right::read,
                                                   channel_scope::unrestricted, call_kind::read};
  using answer_type = metrics_text;
  [[nodiscard]] static no_key key() { return {}; }
  static void validate(validator& /*check*/) {}
};

}  // namespace holdfast
