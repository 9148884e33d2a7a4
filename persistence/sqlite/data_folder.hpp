#pragma once

#include <filesystem>

namespace holdfast::sqlite {

/// A node's folder, locked against other nodes for as long as this lives, with a ledger in it that is fit to
/// use.
class data_folder {
public:
  /// Creates the folder and the ledger if there are none. Throws `storage_error`, having changed no data, if
  /// the folder is in use, or the ledger is damaged or from a newer version.
  explicit data_folder(std::filesystem::path folder);

  [[nodiscard]] static std::filesystem::path ledger_in(const std::filesystem::path& folder) {
    return folder / "ledger.db";
  }

  [[nodiscard]] std::filesystem::path ledger() const { return ledger_in(folder_); }
  [[nodiscard]] std::filesystem::path index() const { return folder_ / "index.db"; }

private:
  /// The open folder, under `flock`. The kernel lets go of it however the process ends.
  class lock {
  public:
    explicit lock(const std::filesystem::path& folder);
    lock(const lock&) = delete;
    lock& operator=(const lock&) = delete;
    ~lock();

    void sync() const;

  private:
    int descriptor_;
  };

  void create_ledger();
  void check_ledger() const;

  std::filesystem::path folder_;
  lock lock_;
};

}  // namespace holdfast::sqlite
