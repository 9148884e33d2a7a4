#pragma once

#include <filesystem>
#include <optional>

#include "holdfast/persistence/file_lock.hpp"

namespace holdfast {

/// A node's folder, locked for as long as this lives. Nodes of a cluster may share one, and each then gets an
/// index of its own in it.
class data_folder {
public:
  /// Creates the folder if there is none. Throws `storage_error` if it is in use.
  explicit data_folder(std::filesystem::path folder, bool is_shared = false);

  [[nodiscard]] static std::filesystem::path ledger_in(const std::filesystem::path& folder) {
    return folder / "ledger.db";
  }

  [[nodiscard]] std::filesystem::path ledger() const { return ledger_in(folder_); }
  [[nodiscard]] const std::filesystem::path& index() const { return index_; }

  [[nodiscard]] std::filesystem::path sums() const {
    return std::filesystem::path{index_}.replace_extension(".sums.db");
  }

  /// Creates a SQLite ledger, or checks the one that is there. Throws `storage_error`, having changed no
  /// data, if that is missing, damaged or from a newer version.
  void provide_ledger() const;

  /// Throws what `provide_ledger` would, but creates nothing, and needs no lock.
  static void check_ledger_in(const std::filesystem::path& folder);

  /// Makes `provide_ledger` refuse from now on, since two copies of a ledger would sell each unit twice.
  void mark_as_moved() const;

private:
  void choose_index();

  std::filesystem::path folder_;
  std::filesystem::path index_;
  std::optional<file_lock> lock_;
  std::optional<file_lock> index_lock_;
};

}  // namespace holdfast
