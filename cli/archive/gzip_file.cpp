#include "holdfast/cli/archive/gzip_file.hpp"

#include <cerrno>
#include <system_error>
#include <utility>

namespace holdfast::archive {
namespace {

constexpr unsigned read_bytes = 1U << 18;
/// Far more than the effects of the largest commit.
constexpr std::size_t line_bytes_max = std::size_t{256} << 20;

}  // namespace

// A low level of compression, since a node may share the processor.
gzip_file::gzip_file(const std::filesystem::path& file, access mode)
    : stream_(::gzopen(file.c_str(), mode == access::read ? "rbe" : "wb3e"), ::gzclose) {
  if (!stream_) throw std::system_error{errno, std::generic_category()};
}

void gzip_file::check() const {
  int code = Z_OK;
  const std::string_view words = ::gzerror(stream_.get(), &code);
  // They begin with the file's name.
  if (code != Z_OK) throw std::runtime_error{std::string{words.substr(words.rfind(':') + 2)}};
}

void gzip_file::write(std::string_view text) {
  ::gzfwrite(text.data(), 1, text.size(), stream_.get());
  check();
}

void gzip_file::close() {
  if (::gzclose(stream_.release()) != Z_OK) throw std::system_error{errno, std::generic_category()};
}

std::optional<std::string_view> gzip_file::next_line() {
  std::size_t end = buffer_.find('\n', consumed_);
  while (end == std::string::npos) {
    buffer_.erase(0, std::exchange(consumed_, 0));
    const std::size_t known = buffer_.size();
    if (known > line_bytes_max) throw std::runtime_error{"a line is too long"};
    buffer_.resize(known + read_bytes);
    buffer_.resize(known + ::gzfread(&buffer_[known], 1, read_bytes, stream_.get()));
    check();
    if (buffer_.empty()) return std::nullopt;
    if (buffer_.size() == known) buffer_ += '\n';
    end = buffer_.find('\n', known);
  }
  const std::size_t begin = std::exchange(consumed_, end + 1);
  return std::string_view{buffer_}.substr(begin, end - begin);
}

}  // namespace holdfast::archive
