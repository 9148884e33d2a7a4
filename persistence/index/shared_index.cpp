#include "holdfast/persistence/index/shared_index.hpp"

#include <spdlog/spdlog.h>

#include "holdfast/persistence/index/derived_file.hpp"

namespace holdfast::index {
namespace {

/// The ledger lacks entries that the index has.
class other_history : public unusable {
public:
  other_history() : unusable("it follows another ledger, or a later state of this one") {}
};

/// Does one slice of building an index that nobody uses yet. Returns whether it has reached the end.
bool feed(journal_index& index, sql::journal& source, position entries_per_run) {
  if (index.tidy()) return false;
  source.for_each_page(index.watermark(), [&](const journal_page& page) {
    index.add(page, source.marks().archived);
    return index.unstored() < entries_per_run;
  });
  index.store_tail();
  return index.watermark() >= source.end();
}

}  // namespace

void shared_index::open(handle& made) {
  const std::scoped_lock lock{mutex_};
  made.owner_ = this;
  made.build_ = build_;
  if (!index_) index_ = std::make_unique<journal_index>(file_);
  made.reached_ = index_->recent().last();
}

void shared_index::discard(const handle& failed, const unusable& cause) {
  const std::scoped_lock lock{mutex_};
  if (failed.build_ != build_) return;
  ++build_;
  // A failover loses only the newest commits, so the file is likely to be good.
  const bool is_tail_suspect =
      dynamic_cast<const other_history*>(&cause) != nullptr && index_->unstored() > 0;
  index_.reset();
  if (is_tail_suspect) return;
  spdlog::warn("building {} again from the ledger: {}", file_.string(), cause.what());
  vouched_ = removals_ = 0;
  remove_derived_file(file_);
}

std::filesystem::path shared_index::successor_file() const {
  return file_.empty() ? file_ : std::filesystem::path{file_}.replace_extension("next.db");
}

bool shared_index::renew(sql::connection& db) {
  const sql::transaction snapshot{db, sql::transaction::kind::snapshot};
  sql::journal source = sql::journal::confirmed_in(db);
  const sql::journal_marks& marks = source.marks();
  // Any failure drops it, and so does a further archive.
  std::unique_ptr<journal_index> successor = std::move(successor_);
  if (const std::scoped_lock lock{mutex_};
      !index_ || index_->built_after() >= marks.archived || marks.archived < marks.closed.until)
    return false;

  if (!successor || successor->built_after() != marks.archived || !source.has(successor->recent().last())) {
    successor.reset();
    remove_derived_file(successor_file());
    successor = std::make_unique<journal_index>(successor_file());
  }
  if (!feed(*successor, source, entries_per_run_)) {
    successor_ = std::move(successor);
    return true;
  }

  if (!file_.empty()) successor.reset();
  const std::scoped_lock lock{mutex_};
  ++build_;
  vouched_ = source.end();
  removals_ = marks.removals;
  // If it has a file, the next user opens it under its new name.
  index_ = std::move(successor);
  if (file_.empty()) return false;
  remove_derived_file(file_);
  std::error_code failure;
  std::filesystem::rename(successor_file(), file_, failure);
  if (failure) throw storage_error{fmt::format("cannot replace {}: {}", file_.string(), failure.message())};
  return false;
}

bool shared_index::handle::follows(sql::journal& source) const {
  return source.has(reached_) ||
         (reached_.entry < source.marks().archived &&
          use([&](journal_index& /*index*/) { return reached_.entry <= owner_->vouched_; }));
}

void shared_index::handle::catch_up(sql::journal& source) {
  if (std::exchange(is_current_, true)) return;
  if (!follows(source)) throw other_history{};
  while (reached_.entry < source.end()) {
    source.for_each_page(reached_.entry, [&](const journal_page& page) {
      reached_ = use([&](journal_index& index) {
        // Another thread may have added it meanwhile.
        if (const bookmark last = index.recent().last(); last.entry == reached_.entry) {
          if (last.seal != reached_.seal) throw other_history{};
          index.add(page, source.marks().archived);
          if (page.is_thin()) owner_->removals_ = std::max(owner_->removals_, source.marks().removals);
        }
        // The indexer stores the runs, unless it has a long way to go.
        if (index.unstored() >= 2 * owner_->entries_per_run_) index.store_tail();
        return index.recent().last();
      });
      return reached_.entry == page.last();
    });
  }
  use([&](journal_index& /*index*/) {
    if (source.marks().removals < owner_->removals_) throw other_history{};
    owner_->vouched_ = std::max(owner_->vouched_, std::min(source.end(), source.marks().confirmed));
  });
}

}  // namespace holdfast::index
