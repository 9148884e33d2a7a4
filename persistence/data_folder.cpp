#include "holdfast/persistence/data_folder.hpp"

#include "holdfast/persistence/sqlite/ledger_file.hpp"

namespace holdfast {

data_folder::data_folder(std::filesystem::path folder, bool is_shared)
    : folder_(std::move(folder)), index_(folder_ / "index.db") {
  try {
    create_directories(folder_);
    if (!lock_.emplace(folder_).try_take(is_shared)) {
      throw storage_error{fmt::format("the data folder {} is in use by another node", folder_.string())};
    }
    if (is_shared) choose_index();
  } catch (const std::system_error& failure) {
    throw storage_error{
        fmt::format("cannot use {} as the data folder: {}", folder_.string(), failure.code().message())};
  }
}

/// Every index follows the whole ledger, so any that is free will do.
void data_folder::choose_index() {
  for (int number = 2; !index_lock_.emplace(index_.string() + ".lock").try_take(false); ++number) {
    index_ = folder_ / fmt::format("index-{}.db", number);
  }
}

void data_folder::provide_ledger() const {
  const auto refuse = [&](std::string_view cause) {
    throw storage_error{fmt::format("cannot open the ledger {}: {}", ledger().string(), cause)};
  };
  try {
    if (exists(moved_mark())) {
      throw storage_error{
          fmt::format("it has moved to PostgreSQL; give --ledger, or remove {} if nothing was sold there",
                      moved_mark().string())};
    }
    std::optional<file_lock> against_nodes_starting_too;
    if (index_lock_) against_nodes_starting_too.emplace(folder_ / "start.lock").take();
    exists(ledger()) ? sqlite::check_ledger(ledger()) : create_ledger();
  } catch (const sqlite::error& failure) {
    refuse(failure.is_damage() ? fmt::format("it is damaged: {}", failure.what()) : failure.what());
  } catch (const std::runtime_error& failure) {
    refuse(failure.what());
  }
}

void data_folder::mark_as_moved() const {
  file_lock{moved_mark()}.sync();
  lock_->sync();
}

void data_folder::create_ledger() const {
  for (const std::filesystem::path& trace : {ledger() += "-wal", folder_ / "index.db"}) {
    if (!exists(trace)) continue;
    throw storage_error{
        fmt::format("it is missing, but {} is there; give --ledger if it is in PostgreSQL, restore it, or "
                    "empty the folder to start afresh",
                    trace.string())};
  }
  sqlite::create_ledger(ledger());
  lock_->sync();
}

}  // namespace holdfast
