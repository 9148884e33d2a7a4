#pragma once

#include <string>
#include <string_view>

#include "holdfast/domain/journal/batch_entry.hpp"

namespace holdfast {

// A record is stored in the Protocol Buffers wire format. Its id is left out, since it has a column of its
// own.

/// Appends the encoding of `subject` to `bytes`.
void encode(const record& subject, std::string& bytes);

/// Throws `storage_error` if the bytes are no record.
[[nodiscard]] record decode(std::string_view id, std::string_view bytes);

void encode(const stock_signal& signal, std::string& bytes);
[[nodiscard]] stock_signal decode_signal(std::string_view sku, std::string_view bytes);

}  // namespace holdfast
