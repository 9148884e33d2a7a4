#include "holdfast/persistence/file_lock.hpp"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace holdfast {
namespace {

int checked(int result) {
  if (result < 0) throw std::system_error{errno, std::generic_category()};
  return result;
}

}  // namespace

file_lock::file_lock(const std::filesystem::path& file)
    : descriptor_(
          checked(::open(file.c_str(), O_RDONLY | O_CLOEXEC | (is_directory(file) ? 0 : O_CREAT), 0644))) {}

file_lock::~file_lock() {
  ::close(descriptor_);
}

bool file_lock::try_take(bool is_shared) const {
  const int result = ::flock(descriptor_, (is_shared ? LOCK_SH : LOCK_EX) | LOCK_NB);
  return (result == 0 || errno != EWOULDBLOCK) && checked(result) == 0;
}

void file_lock::take() const {
  checked(::flock(descriptor_, LOCK_EX));
}

void file_lock::sync() const {
  checked(::fsync(descriptor_));
}

}  // namespace holdfast
