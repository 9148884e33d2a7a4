#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace holdfast::sheets {

/// Writes CSV to a file, or to standard output if `file` is empty. Throws if it cannot.
class csv_writer {
public:
  csv_writer(const std::filesystem::path& file, bool has_bom);
  csv_writer(const csv_writer&) = delete;
  csv_writer& operator=(const csv_writer&) = delete;
  ~csv_writer();

  /// Guards the text against being run as a formula.
  void add(std::string_view text);
  void add(std::int64_t number);
  void end_row();

  /// Only now does a file take its name, so that a failed export leaves the last good one.
  void finish();

private:
  void require_written(bool is_written) const;

  std::filesystem::path file_;
  /// Empty where the output is no plain file, and so cannot be replaced.
  std::filesystem::path draft_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream_{stdout, std::fflush};
  std::string line_;
};

}  // namespace holdfast::sheets
