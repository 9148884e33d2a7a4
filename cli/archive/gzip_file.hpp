#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <zlib.h>

namespace holdfast::archive {

/// Lines of text in a gzip file. Everything throws `std::runtime_error` naming the cause.
class gzip_file {
public:
  enum class access { read, create };

  gzip_file(const std::filesystem::path& file, access mode);

  void write(std::string_view text);
  /// What was written is whole only after this.
  void close();

  /// Valid until the next call.
  [[nodiscard]] std::optional<std::string_view> next_line();

private:
  void check() const;

  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> stream_;
  std::string buffer_;
  std::size_t consumed_ = 0;
};

}  // namespace holdfast::archive
