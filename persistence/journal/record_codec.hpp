#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "holdfast/domain/journal/working_set.hpp"
#include "holdfast/persistence/field_buffer.hpp"

namespace holdfast {

// A record is stored in the Protocol Buffers wire format. Its id is left out, since the journal has that
// beside it. Whatever reads one throws `storage_error` if the bytes are no record.

/// What the journal has elsewhere, and a reservation's record can therefore leave out.
struct known_elsewhere {
  /// The change's movements. A line that has the same stock as the movement in its place is left unnamed.
  std::span<const journal_row> movements;
  /// How many of its steps are in earlier records.
  std::size_t earlier_steps = 0;
};

/// Appends the encoding of `subject`.
void encode(const record& subject, field_buffer& out, known_elsewhere known = {});
void encode(const stock_signal& signal, field_buffer& out);

[[nodiscard]] record decode(std::string_view id, std::string_view bytes);
[[nodiscard]] stock_signal decode_signal(std::string_view sku, std::string_view bytes);

/// The little that the index needs of a reservation's record.
struct record_summary {
  std::optional<instant> deadline;
  /// Empty without one.
  std::string_view customer;
  /// Whether the record itself has any.
  bool has_steps = false;
  std::size_t earlier_steps = 0;
};

[[nodiscard]] record_summary summarise(std::string_view id, std::string_view bytes);

}  // namespace holdfast
