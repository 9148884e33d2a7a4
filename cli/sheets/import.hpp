#pragma once

#include <string>

#include "holdfast/cli/sheets/send_counts.hpp"
#include "holdfast/cli/sheets/sheet_options.hpp"

namespace holdfast::sheets {

struct import_options {
  std::string file;
  sheet_options reading;
  send_options sending;
  bool as_json = false;
};

/// Reads the file, sends its counts and prints the report. Throws what the user is to be told of a failure.
void run_import(const import_options& options);

}  // namespace holdfast::sheets
