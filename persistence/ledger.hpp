#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "holdfast/domain/journal/working_set.hpp"
#include "holdfast/persistence/membership.hpp"
#include "holdfast/persistence/storage_error.hpp"

namespace holdfast {

/// Names one term: of a writer in the ledger, or of a coordinator at a writer. No two terms share one, even
/// in two histories of a ledger that has been restored.
enum class term_token : std::int64_t { none = 0 };

/// Where a writer's term starts from. The checkpoint is at `head`, so the tables are the whole truth.
struct writer_term {
  term_token token = term_token::none;
  position head = 0;
  /// Every hold that was due before this has been expired.
  instant swept_until;
  /// Nothing in the journal was entered, or is dated, later than this.
  instant dated_until;
  definition_books books;
  /// Those for which somebody waits, or has pre-ordered.
  std::vector<sku_name> queued_skus;
  closing closed;
};

/// One append to the journal. With nothing to append, it only proves that the term still stands.
struct ledger_commit {
  term_token token = term_token::none;
  /// The journal's head, all of which the writer has seen confirmed.
  position after = 0;
  instant at;
  instant swept_until;
  instant dated_until;
  /// Their entries must not change until the commit returns.
  std::vector<journal_row> rows;
  std::vector<signal_row> signals;
  commit_effects effects;
  /// Stores that `after` is confirmed, and `closed`, even with nothing to append.
  bool must_store_mark = false;
  closing closed;

  /// Effects that come with no row take one blank position.
  [[nodiscard]] position head() const {
    return after + std::max<position>(std::ssize(rows) + std::ssize(signals), effects.is_empty() ? 0 : 1);
  }
};

enum class commit_status : std::uint8_t {
  durable,
  /// The term has ended. Nothing was stored.
  deposed,
  /// Nothing was stored, and nothing will be.
  refused,
  /// The commit may be stored, or come to be. The next claim settles it.
  unknown,
};

struct commit_result {
  commit_status status = commit_status::refused;
  /// Why it is not durable.
  std::string failure;
  /// If it wrote: how much of the journal the ledger now marks as confirmed.
  std::optional<position> confirmed;
};

/// The writer's side of the ledger. Every call blocks until it is on disk, so keep it off the scheduler's
/// threads. Use it from one thread at a time.
class ledger {
public:
  virtual ~ledger() = default;

  /// Ends the term of any other writer, and starts one for `node`, unless the plan names another writer.
  /// Throws `storage_error`.
  [[nodiscard]] virtual std::optional<writer_term> claim(node_number node) = 0;

  /// Stores all of it or none, in one round trip. Any result but `durable` ends the term.
  [[nodiscard]] virtual commit_result commit(const ledger_commit& next) = 0;
};

}  // namespace holdfast
