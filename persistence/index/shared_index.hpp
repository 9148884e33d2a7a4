#pragma once

#include <filesystem>
#include <memory>
#include <mutex>

#include "holdfast/persistence/index/journal_index.hpp"
#include "holdfast/persistence/sql/journal.hpp"

namespace holdfast::index {

/// A node's index, for all of its threads. Whichever needs it to be current feeds it. The lock is never held
/// while the ledger is read, so a look-up waits at most for one slice of another thread's work.
///
/// An index that is missing, damaged, or of another history than the ledger's is built again.
class shared_index {
public:
  /// A longer run means less merging, but more memory and more to read again after a restart.
  static constexpr position entries_per_run_default = 1 << 17;

  /// With an empty path, it is kept in memory.
  explicit shared_index(std::filesystem::path file, position entries_per_run = entries_per_run_default)
      : file_(std::move(file)), entries_per_run_(entries_per_run) {}

  /// One build of the index. Once that has been discarded, every use throws `unusable`, so that nobody takes
  /// a half-built successor for the whole.
  class handle {
  public:
    /// Adds what `source` has and the index lacks. Its snapshot must have begun after this handle was made.
    void catch_up(sql::journal& source);

    template <class Use>
    auto use(Use with) const {
      const std::scoped_lock lock{owner_->mutex_};
      if (build_ != owner_->build_) throw unusable{"it is being built again"};
      return with(*owner_->index_);
    }

    [[nodiscard]] bool is_run_due(const journal_index& index) const {
      return index.unstored() >= owner_->entries_per_run_;
    }

  private:
    friend shared_index;

    [[nodiscard]] bool follows(sql::journal& source) const;

    shared_index* owner_ = nullptr;
    std::uint64_t build_ = 0;
    bookmark reached_;
    bool is_current_ = false;
  };

  /// Calls `read` with a handle, and again if the index turns out to be unusable.
  template <class Read>
  auto with_handle(Read read) {
    for (int attempts = 1;; ++attempts) {
      handle current;
      try {
        open(current);
        return read(current);
      } catch (const unusable& failure) {
        discard(current, failure);
        // The tail may be dropped first, and the file after it.
        if (attempts == 3) throw;
      }
    }
  }

  /// An archive leaves the index full of pointers to nothing, so a successor is built beside it and takes its
  /// place. Does a slice of that, and returns whether there is more. Only one thread may call it.
  bool renew(sql::connection& db);

private:
  void open(handle& made);

  [[nodiscard]] std::filesystem::path successor_file() const;
  void discard(const handle& failed, const unusable& cause);

  std::filesystem::path file_;
  position entries_per_run_;
  std::mutex mutex_;
  std::uint64_t build_ = 0;
  std::unique_ptr<journal_index> index_;
  /// The index is known to agree with what is confirmed up to here. Archived entries have no seals to tell.
  position vouched_ = 0;
  /// Of the newest journal whose thin pages it has. It lacks entries that an older one still shows.
  std::int64_t removals_ = 0;
  std::unique_ptr<journal_index> successor_;
};

}  // namespace holdfast::index
