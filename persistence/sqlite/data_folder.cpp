#include "holdfast/persistence/sqlite/data_folder.hpp"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "holdfast/persistence/sqlite/schema.hpp"

namespace holdfast::sqlite {
namespace {

namespace fs = std::filesystem;

/// Start-up checks every page of a ledger up to this size. Beyond it, that would make a restart slow.
constexpr std::uintmax_t fully_checked_bytes_max = std::uintmax_t{64} << 20;

int open_folder(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  const int descriptor = failure ? -1 : ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor >= 0) return descriptor;
  if (!failure) failure.assign(errno, std::generic_category());
  throw storage_error{
      fmt::format("cannot use {} as the data folder: {}", folder.string(), failure.message())};
}

void require_ok(const std::optional<std::string>& verdict) {
  if (verdict == "ok") return;
  const std::string found = verdict.value_or("");
  throw storage_error{"it is damaged: " + found.substr(found.rfind('\n') + 1)};
}

}  // namespace

data_folder::lock::lock(const fs::path& folder) : descriptor_(open_folder(folder)) {
  if (::flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;
  const std::error_code failure{errno, std::generic_category()};
  ::close(descriptor_);
  throw storage_error{
      failure == std::errc::operation_would_block
          ? fmt::format("the data folder {} is in use by another node", folder.string())
          : fmt::format("cannot lock the data folder {}: {}", folder.string(), failure.message())};
}

data_folder::lock::~lock() {
  ::close(descriptor_);
}

void data_folder::lock::sync() const {
  if (::fsync(descriptor_) != 0) throw std::system_error{errno, std::generic_category()};
}

data_folder::data_folder(fs::path folder) : folder_(std::move(folder)), lock_(folder_) {
  const auto refuse = [&](std::string_view cause) {
    throw storage_error{fmt::format("cannot open the ledger {}: {}", ledger().string(), cause)};
  };
  try {
    fs::exists(ledger()) ? check_ledger() : create_ledger();
  } catch (const error& failure) {
    refuse(failure.is_damage() ? fmt::format("it is damaged: {}", failure.what()) : failure.what());
  } catch (const std::runtime_error& failure) {
    refuse(failure.what());
  }
}

// The ledger gets its name only when it is whole, so one that is found empty has been damaged.
void data_folder::create_ledger() {
  for (const fs::path& trace : {ledger() += "-wal", index()}) {
    if (!fs::exists(trace)) continue;
    throw storage_error{
        fmt::format("it is missing, but {} is there; restore the ledger, or empty the folder to start afresh",
                    trace.string())};
  }
  const fs::path draft = ledger() += ".new";
  fs::remove(draft);
  {
    database db{draft, database::access::create};
    migrate(db);
    db.execute("PRAGMA journal_mode = WAL");
  }
  fs::rename(draft, ledger());
  lock_.sync();
}

void data_folder::check_ledger() const {
  // SQLite would take an empty file for a new database, and delete the log beside it.
  if (fs::is_empty(ledger())) throw storage_error{"it is damaged: the file is empty"};
  database db{ledger(), database::access::read};
  check_schema(db);
  if (fs::file_size(ledger()) <= fully_checked_bytes_max) {
    require_ok(db.value<std::string>("PRAGMA quick_check(1)"));
    return;
  }
  for (const char* table : {"tenures", "partitions", "skus", "stock_levels", "quotas", "sales"}) {
    require_ok(db.value<std::string>("SELECT * FROM pragma_quick_check(?)", table));
  }
  db.run("SELECT max(position) FROM journal");
}

}  // namespace holdfast::sqlite
