#pragma once

#include <filesystem>

namespace holdfast {

/// An open file or folder that can be put under `flock`. The kernel lets go of it however the process ends.
/// Everything throws `std::system_error`.
class file_lock {
public:
  /// Creates a file if nothing is there.
  explicit file_lock(const std::filesystem::path& file);
  file_lock(const file_lock&) = delete;
  file_lock& operator=(const file_lock&) = delete;
  ~file_lock();

  [[nodiscard]] bool try_take(bool is_shared) const;
  void take() const;
  void sync() const;

private:
  int descriptor_;
};

}  // namespace holdfast
