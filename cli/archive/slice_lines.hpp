#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "holdfast/persistence/journal/entry_codec.hpp"

// An archive's file has a line of JSON for each entry of the journal. docs/archiving.md describes the fields,
// which can never change. The last line of each slice has the checksum that the ledger gave it.

namespace holdfast::archive {

[[nodiscard]] std::string to_lines(const journal_slice& slice);

/// Visits each slice once its checksum has been found right. Throws `storage_error` naming file and line.
void for_each_slice(const std::filesystem::path& file,
                    const std::function<void(const journal_slice&)>& visit);

}  // namespace holdfast::archive
