#pragma once

#include <filesystem>
#include <vector>

#include "holdfast/cli/archive/slice_lines.hpp"
#include "holdfast/cli/sheets/patient_client.hpp"

namespace holdfast::archive {

/// A file of an archive. Its name tells which entries of the journal it has.
struct archive_file {
  position first = 0;
  position last = 0;
  std::filesystem::path path;

  [[nodiscard]] static archive_file in(const std::filesystem::path& folder, position first, position last);
};

/// In the journal's order. Other files are passed over.
[[nodiscard]] std::vector<archive_file> files_in(const std::filesystem::path& folder);

/// Visits the journal from its first entry up to `until`, which must be the end of a slice. Throws
/// `storage_error` if any of that is missing or damaged.
void read_archive_folder(const std::filesystem::path& folder, position until, const page_visitor& visit);

/// Whether the node's ledger has this very entry, or had it as the last that it archived.
[[nodiscard]] bool has_entry(sheets::patient_client& node, const bookmark& mark);

}  // namespace holdfast::archive
