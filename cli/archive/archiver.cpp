#include <cstdlib>

#include <boost/json/serialize.hpp>
#include <spdlog/spdlog.h>

#include "holdfast/cli/archive/archive_folder.hpp"
#include "holdfast/cli/archive/gzip_file.hpp"
#include "holdfast/cli/sheets/patient_client.hpp"
#include "holdfast/cli/sheets/terminal.hpp"
#include "holdfast/cli/subcommands.hpp"
#include "holdfast/domain/journal/digest.hpp"
#include "holdfast/formats/base64.hpp"
#include "holdfast/persistence/file_lock.hpp"

namespace holdfast::archive {
namespace {

namespace fs = std::filesystem;
using sheets::give_up;

constexpr int slices_per_file = 32;
/// A subscriber that is well has the last entries within this.
constexpr std::chrono::seconds subscriber_patience{3};

/// A slice in a file that has been synced and read back.
struct filed_slice {
  position last = 0;
  std::uint64_t checksum = 0;
};

/// All that it has done shows in the ledger and in the folder's files, so it can be killed at any point.
class archiver {
public:
  explicit archiver(const cli::archive_options& options)
      : folder_(options.folder), before_(options.before.value()), node_(options.url) {}

  void run() {
    note(node_.ask("GET", "/v1/archive"));
    const position began_at = archived_;
    const std::unique_ptr<file_lock> lock = take_folder();
    // A failover of the database can undo the last steps, and even the closing.
    while (closed_before_ < before_ || !is_complete_) {
      close();
      if (archived_ == closed_) {
        // Orders that an earlier archive had to leave may have ended since.
        remove_step({archived_});
      } else {
        const std::optional<archive_file> begun = file_with(archived_ + 1);
        remove(read_back(begun ? *begun : write_file()));
      }
    }
    fmt::print("Moved {} of the journal to {}. The books are closed before {}.\n",
               archived_ - began_at == 1 ? "1 entry" : cli::grouped(archived_ - began_at) + " entries",
               folder_.string(), format_time(closed_before_.value()));
  }

private:
  void note(const boost::json::value& state) {
    closed_before_ = parse_time(sheets::text_field(state, "closed_before"));
    closed_ = state.at("closed").as_int64();
    archived_ = state.at("archived").as_int64();
    is_complete_ = state.at("complete").as_bool();
    progress_.show(archived_, closed_);
  }

  [[nodiscard]] fs::path draft() const { return folder_ / "journal.partial"; }

  [[noreturn]] void refuse_folder() const {
    give_up("{} has the archive of another ledger, or of this one before it was restored", folder_.string());
  }

  [[nodiscard]] std::optional<archive_file> file_with(position entry) const {
    for (const archive_file& file : files_in(folder_))
      if (file.first <= entry && entry <= file.last) return file;
    return std::nullopt;
  }

  /// Closing the books cannot be undone, so whatever is wrong with the folder should show first.
  std::unique_ptr<file_lock> take_folder() {
    std::unique_ptr<file_lock> lock;
    try {
      create_directories(folder_);
      file_lock{folder_ / ".."}.sync();
      lock = std::make_unique<file_lock>(folder_);
      if (!lock->try_take(false)) throw std::runtime_error{"another archive is under way there"};
      gzip_file{draft(), gzip_file::access::create}.close();
      fs::remove(draft());
    } catch (const std::runtime_error& failure) {
      give_up("cannot write to {}: {}", folder_.string(), failure.what());
    }
    // The ledger can vouch only for its last archived entry, and for those that it still has.
    const std::vector<archive_file> files = files_in(folder_);
    const std::optional<archive_file> earlier = file_with(archived_);
    if (earlier && !is_in_ledger(*earlier, archived_)) refuse_folder();
    if (!files.empty() && files.back().last > archived_ && !is_in_ledger(files.back(), files.back().last))
      refuse_folder();
    if (archived_ > 0 && !earlier) {
      spdlog::warn(
          "the entries up to {} were archived elsewhere; the audit and the reports need those files in {} "
          "too",
          archived_, folder_.string());
    }
    return lock;
  }

  bool is_in_ledger(const archive_file& file, position entry) {
    bookmark mark{entry, 0};
    for_each_slice(file.path, [&](const journal_slice& slice) {
      for_each_page(slice, entry - 1, [&](const journal_page& page) {
        if (page.first() == entry) mark.seal = page.seal_at(entry);
      });
    });
    // The last step of a run that was killed may have archived it just now.
    return has_entry(node_, mark) || node_.ask("GET", "/v1/archive").at("archived").as_int64() > entry;
  }

  void close() {
    const std::string wanted = boost::json::serialize(boost::json::object{{"before", format_time(before_)}});
    const auto patient_until = std::chrono::steady_clock::now() + subscriber_patience;
    for (sheets::retry_pace pace; closed_before_ < before_; pace.pause("the books are still open")) {
      const cli::http_client::reply answered = node_.insist("POST", "/v1/archive/closings", wanted);
      if (answered.status == 409 && std::chrono::steady_clock::now() < patient_until) continue;
      note(sheets::body_of(answered));
    }
  }

  archive_file write_file() {
    position last = archived_;
    try {
      gzip_file lines{draft(), gzip_file::access::create};
      for (int count = 0; count < slices_per_file && last < closed_; ++count) {
        const journal_slice slice = fetch_slice(last);
        lines.write(to_lines(slice));
        last = slice.last;
        progress_.show(last, closed_);
      }
      lines.close();
      file_lock{draft()}.sync();
      archive_file file = archive_file::in(folder_, archived_ + 1, last);
      fs::rename(draft(), file.path);
      return file;
    } catch (const std::runtime_error& failure) {
      std::error_code ignored;
      fs::remove(draft(), ignored);
      give_up("cannot copy the entries after {} to {}, so the ledger keeps them: {}", archived_,
              folder_.string(), failure.what());
    }
  }

  journal_slice fetch_slice(position after) {
    const boost::json::value slice = node_.ask("GET", fmt::format("/v1/archive/slices?after={}", after));
    if (slice.at("last") == after) give_up("the ledger is no longer closed up to the entry {}", closed_);
    return {slice.at("last").as_int64(), parse_base64(sheets::text_field(slice, "entries")).value()};
  }

  /// A run that was killed may have left the file's name unsynced.
  [[nodiscard]] std::vector<filed_slice> read_back(const archive_file& file) const {
    file_lock{file.path}.sync();
    file_lock{folder_}.sync();
    std::vector<filed_slice> slices;
    for_each_slice(file.path, [&](const journal_slice& slice) {
      slices.push_back({slice.last, checksum_of(slice.entries)});
    });
    return slices;
  }

  void remove(const std::vector<filed_slice>& slices) {
    const position began_at = archived_;
    for (const filed_slice& slice : slices) {
      while (archived_ < slice.last && slice.last <= closed_) remove_step(slice);
    }
    // Its slices were cut for a later closing, which a restore has undone.
    if (archived_ == began_at && closed_before_ >= before_) refuse_folder();
  }

  void remove_step(const filed_slice& slice) {
    const boost::json::object request{{"until", slice.last}, {"checksum", std::to_string(slice.checksum)}};
    note(node_.ask("POST", "/v1/archive/removals", boost::json::serialize(request)));
  }

  fs::path folder_;
  instant before_;
  sheets::patient_client node_;
  sheets::progress_line progress_{"Entries archived"};
  // As the node last told them.
  std::optional<instant> closed_before_;
  position closed_ = 0;
  position archived_ = 0;
  bool is_complete_ = false;
};

}  // namespace
}  // namespace holdfast::archive

int holdfast::cli::run_archive(const archive_options& options) {
  archive::archiver{options}.run();
  return EXIT_SUCCESS;
}
