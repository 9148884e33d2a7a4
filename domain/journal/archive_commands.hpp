#pragma once

#include <cstdint>
#include <optional>

#include "holdfast/domain/commands/description.hpp"
#include "holdfast/domain/commands/validator.hpp"
#include "holdfast/domain/limits.hpp"

// The steps of `holdfast archive`: close the books, copy a slice of the closed journal, and have it removed.

namespace holdfast {

struct archive_state;
struct balance_page;
struct journal_slice;

struct read_archive {
  static constexpr command_description description{"GET /v1/archive", access_right::read,
                                                   channel_scope::unrestricted, call_kind::read};
  using answer_type = archive_state;
  [[nodiscard]] static no_key key() { return {}; }
  static void validate(validator& /*check*/) {}
};

/// Asks the writer to close the books. Repeat it until the answer shows that it has.
struct close_books {
  instant before;

  static constexpr command_description description{"POST /v1/archive/closings", access_right::administer,
                                                   channel_scope::unrestricted, call_kind::stock};
  using answer_type = archive_state;
  [[nodiscard]] static no_key key() { return {}; }
  static void validate(validator& /*check*/) {}
};

struct read_slice {
  /// Where the last slice ended, or the archived part of the journal does.
  position after = 0;

  static constexpr command_description description{"GET /v1/archive/slices?after", access_right::administer,
                                                   channel_scope::refused, call_kind::read};
  using answer_type = journal_slice;
  [[nodiscard]] static no_key key() { return {}; }
  void validate(validator& check) const { check.cursor({after}); }
};

/// Does one short step towards removing the journal up to the end of a slice. Repeat it until the answer
/// shows that much as archived.
struct remove_slice {
  position until = 0;
  /// Of the caller's copy of the slice.
  std::uint64_t checksum = 0;

  static constexpr command_description description{"POST /v1/archive/removals", access_right::administer,
                                                   channel_scope::unrestricted, call_kind::stock};
  using answer_type = archive_state;
  [[nodiscard]] static no_key key() { return {}; }
  void validate(validator& check) const { check.that(until >= 0, "until must not be negative"); }
};

/// What the archived movements sum to, in SKU order.
struct list_balances {
  std::optional<sku_name> sku;
  std::optional<sku_name> after;
  std::size_t limit = page_size_default;

  static constexpr command_description description{"GET /v1/archive/balances?sku&after&limit",
                                                   access_right::read, channel_scope::unrestricted,
                                                   call_kind::read};
  using answer_type = balance_page;
  [[nodiscard]] static no_key key() { return {}; }

  void validate(validator& check) {
    check.name("sku", sku);
    check.name("after", after);
    check.page_size(limit);
  }
};

}  // namespace holdfast
