#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>

#include <iconv.h>

namespace holdfast::sheets {

/// Reads a file or a pipe as UTF-8, a piece at a time and without its BOM. Throws what the user is to be
/// told.
class text_file {
public:
  text_file(const std::filesystem::path& file, std::string encoding);

  /// About a mebibyte, or the rest. Empty at the end.
  [[nodiscard]] std::string next_piece();

  /// 0 for a pipe.
  [[nodiscard]] std::int64_t size() const { return size_; }

private:
  [[noreturn]] void refuse_bytes() const;

  std::string name_;
  std::string encoding_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::unique_ptr<void, int (*)(iconv_t)> decoder_{nullptr, iconv_close};
  /// Read, but not yet decoded: a piece may end within a character.
  std::string raw_;
  std::int64_t size_ = 0;
  std::int64_t bytes_read_ = 0;
  std::int64_t line_ = 1;
};

}  // namespace holdfast::sheets
