#include "holdfast/persistence/sqlite/checkpointer.hpp"

#include <spdlog/spdlog.h>

namespace holdfast::sqlite {
namespace {

constexpr int pages_per_copy = 256;

}  // namespace

checkpointer::checkpointer(const std::filesystem::path& file)
    : guard_(file, database::access::read), copier_(file, database::access::write) {
  copier_.execute("PRAGMA synchronous = FULL");
}

void checkpointer::after_commit(int log_pages) noexcept try {
  if (log_pages < log_pages_at_last_copy_) log_pages_at_last_copy_ = 0;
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
    guard_.sync();
  });
} catch (const std::exception& failure) {
  // The commit stands, and the log keeps what was not copied.
  spdlog::debug("cannot copy the ledger's log into its file: {}", failure.what());
}

/// Before SQLite 3.51.3, commits can be lost if one connection starts the log over just as another begins to
/// copy it: see "The WAL-Reset Bug" in https://sqlite.org/wal.html. An open read rules that out. It either
/// needs the log, which then cannot start over, or needs the file as it is, so that nothing is copied.
void checkpointer::copy() {
  const sql::transaction reading{guard_, sql::transaction::kind::snapshot};
  guard_.run("PRAGMA user_version");
  copier_.run("PRAGMA wal_checkpoint(PASSIVE)");
}

}  // namespace holdfast::sqlite
