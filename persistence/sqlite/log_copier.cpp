#include "holdfast/persistence/sqlite/log_copier.hpp"

#include <spdlog/spdlog.h>

namespace holdfast::sqlite {
namespace {

constexpr int pages_per_copy = 256;

/// Runs `sync`, and ends the process without closing anything if the disk reports a loss.
void sync_or_exit(const auto& sync) {
  try {
    sync();
  } catch (const error& failure) {
    if (!failure.is_failed_sync()) throw;
    spdlog::critical("cannot sync the ledger's file: {}; stopping while its log still has every commit",
                     failure.what());
    spdlog::default_logger()->flush();
    std::_Exit(EXIT_FAILURE);
  }
}

}  // namespace

log_copier::log_copier(const std::filesystem::path& file)
    : guard_(file, database::access::read), copier_(file, database::access::write) {
  copier_.execute("PRAGMA synchronous = FULL");
}

void log_copier::after_commit(int log_pages) noexcept {
  const std::scoped_lock lock{mutex_};
  try {
    keep_up(log_pages);
  } catch (const std::exception& failure) {
    // The commit stands, and the log keeps what was not copied.
    if (!std::exchange(has_warned_, true))
      spdlog::warn("cannot copy the ledger's log into its file: {}", failure.what());
  }
}

void log_copier::keep_up(int log_pages) {
  if (log_pages < log_pages_at_last_copy_) {
    log_pages_at_last_copy_ = 0;
    has_warned_ = false;
  }
  if (copying_.valid()) {
    const bool is_done = copying_.wait_for(std::chrono::seconds{0}) == std::future_status::ready;
    if (!is_done && log_pages < log_pages_max * 3 / 2) return;
    copying_.get();
  }
  if (log_pages >= log_pages_max) return copy();
  if (log_pages < log_pages_at_last_copy_ + pages_per_copy) return;
  log_pages_at_last_copy_ = log_pages;
  copying_ = std::async(std::launch::async, [this] {
    copy();
    // SQLite leaves all syncing to the copy that catches up, which is the writer's. A failed write is
    // reported once to each descriptor, so this must not use up the copier's report.
    sync_or_exit([this] { guard_.sync(); });
  });
}

/// Before SQLite 3.51.3, commits can be lost if one connection starts the log over just as another begins to
/// copy it: see "The WAL-Reset Bug" in https://sqlite.org/wal.html. An open read rules that out. It either
/// needs the log, which then cannot start over, or needs the file as it is, so that nothing is copied.
void log_copier::copy() {
  const sql::transaction reading{guard_, sql::transaction::kind::snapshot};
  guard_.run("PRAGMA user_version");
  sync_or_exit([this] { copier_.run("PRAGMA wal_checkpoint(PASSIVE)"); });
}

}  // namespace holdfast::sqlite
