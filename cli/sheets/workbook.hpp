#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "holdfast/cli/sheets/worksheet.hpp"

namespace holdfast::sheets {

/// Whether a file starts as an .xlsx does. Never so for a pipe, which can be read only once.
[[nodiscard]] bool is_workbook(const std::filesystem::path& file);

/// An .xlsx file. Throws what the user is to be told.
class workbook {
public:
  explicit workbook(const std::filesystem::path& file);

  /// The sheet of that name, or else the only visible one that has rows. It must not outlive this.
  [[nodiscard]] worksheet choose(const std::optional<std::string>& wanted) const;

private:
  struct listed_sheet {
    std::string name;
    std::string part;
    bool is_hidden = false;
  };

  void read_strings(const std::string& part);
  void read_formats(const std::string& part);

  xml_archive archive_;
  workbook_tables tables_;
  std::vector<listed_sheet> sheets_;
};

}  // namespace holdfast::sheets
