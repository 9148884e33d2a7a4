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
  remove_derived_file(file_);
}

void shared_index::handle::catch_up(sql::journal& source) {
  if (std::exchange(is_current_, true)) return;
  if (!source.has(reached_)) throw other_history{};
  while (reached_.entry < source.end()) {
    source.for_each_page(reached_.entry, [&](const journal_page& page) {
      reached_ = use([&](journal_index& index) {
        // Another thread may have added it meanwhile.
        if (const bookmark last = index.recent().last(); last.entry == reached_.entry) {
          if (last.seal != reached_.seal) throw other_history{};
          index.recent().add(page);
        }
        // The indexer stores the runs, unless it has a long way to go.
        if (index.unstored() >= 2 * owner_->entries_per_run_) index.store_tail();
        return index.recent().last();
      });
      return reached_.entry == page.last();
    });
  }
}

}  // namespace holdfast::index
