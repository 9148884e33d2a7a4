#include "holdfast/cli/sheets/text_file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "holdfast/cli/sheets/limits.hpp"
#include "holdfast/cli/sheets/terminal.hpp"

namespace holdfast::sheets {
namespace {

constexpr std::size_t piece_bytes = std::size_t{1} << 20;
constexpr std::size_t utf8_bytes_per_byte_max = 4;
constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

void require_size(std::int64_t bytes) {
  if (bytes > sheet_bytes_max)
    give_up("the file is larger than the limit of {} GiB; split it", sheet_bytes_max >> 30);
}

}  // namespace

text_file::text_file(const std::filesystem::path& file, std::string encoding)
    : name_(printable(file.native())),
      encoding_(std::move(encoding)),
      file_(std::fopen(file.c_str(), "rb"), std::fclose) {
  if (!file_) give_up("cannot read {}: {}", name_, std::strerror(errno));
  if (is_regular_file(file)) size_ = static_cast<std::int64_t>(file_size(file));
  require_size(size_);

  iconv_t decoder = iconv_open("UTF-8", encoding_.c_str());
  if (reinterpret_cast<std::intptr_t>(decoder) == -1)
    give_up("--encoding {} is not known; `iconv --list` has the names", shown(encoding_));
  decoder_.reset(decoder);
}

std::string text_file::next_piece() {
  const bool is_first = bytes_read_ == 0;
  const std::size_t kept = raw_.size();
  raw_.resize(kept + piece_bytes);
  const std::size_t fresh = std::fread(raw_.data() + kept, 1, piece_bytes, file_.get());
  if (std::ferror(file_.get()) != 0) give_up("cannot read {}: {}", name_, std::strerror(errno));
  raw_.resize(kept + fresh);
  require_size(bytes_read_ += static_cast<std::int64_t>(fresh));
  if (is_first && raw_.starts_with("PK\x03\x04"))
    give_up("{} is a workbook or a zip archive, which cannot be read from a pipe; name the file", name_);
  if (is_first && raw_.starts_with("\xd0\xcf\x11\xe0")) {
    give_up(
        "{} is an old .xls workbook, or one with a password; save the sheet as CSV, or as .xlsx without one",
        name_);
  }

  std::string text(raw_.size() * utf8_bytes_per_byte_max, '\0');
  char* from = raw_.data();
  char* to = text.data();
  std::size_t unread = raw_.size();
  std::size_t room = text.size();
  iconv(decoder_.get(), &from, &unread, &to, &room);
  const bool is_sound = unread == 0 || (errno == EINVAL && fresh == piece_bytes);
  raw_.erase(0, raw_.size() - unread);
  text.resize(text.size() - room);

  // UTF-16 can pass for UTF-8, but for its zeros.
  const std::string_view clean = std::string_view{text}.substr(0, text.find('\0'));
  line_ += std::ranges::count(clean, '\n');
  if (!is_sound || clean.size() < text.size()) refuse_bytes();
  if (is_first && text.starts_with(byte_order_mark)) text.erase(0, byte_order_mark.size());
  return text;
}

void text_file::refuse_bytes() const {
  give_up(
      "line {} has bytes that are not {} text; name the file's encoding with --encoding, "
      "such as windows-1252, GBK or UTF-16",
      line_, printable(encoding_));
}

}  // namespace holdfast::sheets
