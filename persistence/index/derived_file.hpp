#pragma once

#include <filesystem>

#include "holdfast/persistence/index/pages.hpp"
#include "holdfast/persistence/sqlite/database.hpp"

namespace holdfast::index {

// A derived file is a SQLite file of a node's own, all of which follows from the journal up to a watermark.
// It needs no migrations and few syncs, since it can always be made again.

/// Tells damage to such a file from damage to the ledger, which callers read in the same breath.
template <class Use>
auto guarded(Use use) {
  try {
    return use();
  } catch (const sqlite::error& failure) {
    if (failure.is_damage()) throw unusable{failure.what()};
    throw;
  }
}

/// Gives a new file its tables, and returns the watermark. Throws `unusable` for a file of another version.
[[nodiscard]] bookmark prepare_derived_file(sqlite::database& db, const char* schema, int version);

void store_watermark(sqlite::database& db, const bookmark& reached);

/// The file must not be open.
void remove_derived_file(const std::filesystem::path& file);

}  // namespace holdfast::index
