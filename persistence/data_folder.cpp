#include "holdfast/persistence/data_folder.hpp"

#include "holdfast/persistence/sqlite/ledger_file.hpp"

namespace holdfast {
namespace {

constexpr std::string_view moved_mark = "MOVED";

void check_ledger_or_its_absence(const std::filesystem::path& folder) {
  if (exists(folder / moved_mark)) {
    throw storage_error{
        fmt::format("it has moved to PostgreSQL; give --ledger, or remove {} if nothing was sold there",
                    (folder / moved_mark).string())};
  }
  if (exists(data_folder::ledger_in(folder))) return sqlite::check_ledger(data_folder::ledger_in(folder));
  for (const std::filesystem::path& trace : {data_folder::ledger_in(folder) += "-wal", folder / "index.db"}) {
    if (!exists(trace)) continue;
    throw storage_error{
        fmt::format("it is missing, but {} is there; give --ledger if it is in PostgreSQL, restore it, or "
                    "empty the folder to start afresh",
                    trace.string())};
  }
}

void name_ledger_in_failure(const std::filesystem::path& ledger, const auto& attempt) {
  const auto refuse = [&](std::string_view cause) {
    throw storage_error{fmt::format("cannot open the ledger {}: {}", ledger.string(), cause)};
  };
  try {
    attempt();
  } catch (const sqlite::error& failure) {
    refuse(failure.is_damage() ? fmt::format("it is damaged: {}", failure.what()) : failure.what());
  } catch (const std::runtime_error& failure) {
    refuse(failure.what());
  }
}

}  // namespace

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
  name_ledger_in_failure(ledger(), [&] {
    std::optional<file_lock> against_nodes_starting_too;
    if (index_lock_) against_nodes_starting_too.emplace(folder_ / "start.lock").take();
    check_ledger_or_its_absence(folder_);
    if (exists(ledger())) return;
    sqlite::create_ledger(ledger());
    lock_->sync();
  });
}

void data_folder::check_ledger_in(const std::filesystem::path& folder) {
  name_ledger_in_failure(ledger_in(folder), [&] { check_ledger_or_its_absence(folder); });
}

void data_folder::mark_as_moved() const {
  file_lock{folder_ / moved_mark}.sync();
  lock_->sync();
}

}  // namespace holdfast
