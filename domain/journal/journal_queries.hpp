#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include "holdfast/domain/commands/description.hpp"
#include "holdfast/domain/commands/validator.hpp"
#include "holdfast/domain/limits.hpp"

namespace holdfast {

struct event_page;
struct movement_page;
struct subscriber_list;

/// Oldest first.
struct list_movements {
  std::optional<sku_name> sku;
  std::optional<reservation_id> reservation;
  bookmark after;
  std::size_t limit = page_size_default;

  static constexpr command_description description{"GET /v1/movements?sku&reservation&after&limit",
                                                   access_right::read, channel_scope::refused,
                                                   call_kind::read};
  using answer_type = movement_page;
  [[nodiscard]] static no_key key() { return {}; }

  void validate(validator& check) {
    check.name("sku", sku);
    check.name("reservation", reservation);
    check.cursor(after);
    check.page_size(limit);
  }
};

/// Oldest first.
struct list_events {
  /// Without one, from the newest event on.
  std::optional<bookmark> after = bookmark{};
  std::size_t limit = page_size_default;
  /// How long to wait for an event, if there is none.
  millis wait{};
  /// Leaves out the events whose subject does not begin so. They count against `limit`.
  std::optional<std::string> subject_prefix;

  static constexpr command_description description{"GET /v1/events?after&limit&wait_ms&subject_prefix",
                                                   access_right::read, channel_scope::filtered,
                                                   call_kind::events};
  using answer_type = event_page;
  [[nodiscard]] static no_key key() { return {}; }

  void validate(validator& check) {
    if (after) check.cursor(*after);
    check.text("subject_prefix", subject_prefix, name_bytes_max);
    check.page_size(limit);
    wait = std::clamp(wait, millis{}, event_wait_max);
  }
};

struct list_subscribers {
  static constexpr command_description description{"GET /v1/subscribers", access_right::read,
                                                   channel_scope::unrestricted, call_kind::read};
  using answer_type = subscriber_list;
  [[nodiscard]] static no_key key() { return {}; }
  static void validate(validator& /*check*/) {}
};

}  // namespace holdfast
