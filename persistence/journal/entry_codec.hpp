#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "holdfast/persistence/journal/journal_page.hpp"

namespace holdfast {

// Entries one by one, each with all that it says, in the Protocol Buffers wire format. Thin pages are stored
// so, and an archive's checksums are of these bytes, so they can never change.

/// `effects` is the JSON of the commit that the entry ends, or empty.
void append_entry(std::string& bytes, const journal_entry& entry, std::string_view effects = {});

/// The text belongs to `bytes`. Throws `storage_error` if they are damaged.
void for_each_entry(std::string_view bytes,
                    const std::function<void(const journal_entry&, std::string_view effects)>& visit);

using page_visitor = std::function<void(const journal_page&)>;

/// The entries after `after`, a commit or more at a time.
void for_each_page(const journal_slice& slice, position after, const page_visitor& visit);

}  // namespace holdfast
