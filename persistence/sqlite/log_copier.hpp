#pragma once

#include <filesystem>
#include <future>
#include <mutex>

#include "holdfast/persistence/sqlite/database.hpp"

namespace holdfast::sqlite {

/// Copies a database's log into its file, in place of SQLite's automatic checkpoints. Those copy the whole
/// log inside one commit, and so would stop all sales for as long as thirty commits take.
///
/// The log starts over only if a commit finds all of it copied. So another thread copies the bulk as it
/// grows, and the writer copies just the last few pages itself.
///
/// If a sync fails, it ends the process. The kernel may have dropped pages that SQLite counts as copied, and
/// only the log still has them. Any further commit could start the log over, and so could closing the file.
/// The next start copies the whole log again.
class log_copier {
public:
  /// The log starts over at about this length, unless a reader still needs it.
  static constexpr int log_pages_max = 4'000;

  explicit log_copier(const std::filesystem::path& file);

  /// To be called by each connection that writes, with the length of the log.
  void after_commit(int log_pages) noexcept;

private:
  void keep_up(int log_pages);
  void copy();

  std::mutex mutex_;
  database guard_;
  database copier_;
  int log_pages_at_last_copy_ = 0;
  bool has_warned_ = false;
  /// Last, since its destructor waits for the thread.
  std::future<void> copying_;
};

}  // namespace holdfast::sqlite
