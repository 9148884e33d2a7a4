#include "holdfast/cli/sheets/csv_writer.hpp"

#include <cerrno>
#include <cstring>

#include <csv.h>
#include <unistd.h>

#include "holdfast/cli/sheets/cells.hpp"
#include "holdfast/cli/sheets/terminal.hpp"

namespace holdfast::sheets {

csv_writer::csv_writer(const std::filesystem::path& file, bool has_bom)
    : file_(file), line_(has_bom ? "\xef\xbb\xbf" : "") {
  if (file.empty()) return;
  const std::filesystem::file_status old = symlink_status(file);
  if (!exists(old) || is_regular_file(old)) draft_ = fmt::format("{}.{}.part", file.native(), ::getpid());
  stream_ = {draft_.empty() ? std::fopen(file.c_str(), "wb") : std::fopen(draft_.c_str(), "wbx"),
             std::fclose};
  require_written(stream_ != nullptr);
  if (is_regular_file(old)) permissions(draft_, old.permissions());
}

csv_writer::~csv_writer() {
  std::error_code ignored;
  if (!draft_.empty()) remove(draft_, ignored);
}

void csv_writer::add(std::string_view text) {
  const std::string cell = guarded(text);
  // In much of the world a spreadsheet would start a new cell, and so a formula, after a semicolon.
  if (cell.find_first_of(",;\"\t\r\n") == std::string::npos) {
    line_ += cell;
  } else {
    std::string in_quotes(csv_write(nullptr, 0, cell.data(), cell.size()), '\0');
    csv_write(in_quotes.data(), in_quotes.size(), cell.data(), cell.size());
    line_ += in_quotes;
  }
  line_ += ',';
}

void csv_writer::add(std::int64_t number) {
  line_ += fmt::format_int{number}.c_str();
  line_ += ',';
}

void csv_writer::end_row() {
  line_.back() = '\n';
  require_written(std::fwrite(line_.data(), line_.size(), 1, stream_.get()) == 1);
  line_.clear();
}

void csv_writer::finish() {
  require_written(std::fflush(stream_.get()) == 0);
  if (draft_.empty()) return;
  require_written(::fsync(::fileno(stream_.get())) == 0 && std::rename(draft_.c_str(), file_.c_str()) == 0);
  draft_.clear();
}

void csv_writer::require_written(bool is_written) const {
  if (is_written) return;
  const char* cause = std::strerror(errno);
  give_up("cannot write {}: {}", file_.empty() ? "the output" : printable(file_.native()), cause);
}

}  // namespace holdfast::sheets
