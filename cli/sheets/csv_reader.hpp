#pragma once

#include <exception>
#include <string_view>

#include <csv.h>

#include "holdfast/cli/sheets/sheet_row.hpp"

namespace holdfast::sheets {

struct csv_dialect {
  char separator = ',';
  /// Without, a quote never hides a separator or a line's end.
  bool has_quoting = true;
};

/// Splits text into rows with libcsv, and leaves out empty ones. A stray quote is text, as in `12" ruler`,
/// unless it may have joined cells or rows: then the reader throws. So it does if `visit` throws.
class csv_reader {
public:
  csv_reader(csv_dialect dialect, row_visitor visit);
  csv_reader(const csv_reader&) = delete;
  csv_reader& operator=(const csv_reader&) = delete;
  ~csv_reader();

  void feed(std::string_view text);
  void finish();

private:
  static void on_cell(void* bytes, std::size_t size, void* self);
  static void on_row(int ending, void* self);

  /// Keeps what `step` throws until libcsv, which is C, has returned.
  template <class Step>
  void shielded(Step step);

  std::size_t parse(std::string_view text, unsigned char options);
  void add_cell(std::string_view cell);
  void end_row(int ending);
  [[noreturn]] void refuse_quote() const;

  csv_dialect dialect_;
  row_visitor visit_;
  csv_parser parser_{};
  sheet_row row_;
  int last_ending_ = 0;
  bool has_stray_quote_ = false;
  std::exception_ptr failure_;
};

}  // namespace holdfast::sheets
