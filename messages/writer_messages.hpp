#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "holdfast/base/indirect.hpp"
#include "holdfast/messages/client.hpp"
#include "holdfast/persistence/ledger.hpp"

namespace holdfast {

// What is said to the ledger's writer, and what it answers.

// With a coordinator.

/// Asks for a term over the partitions that the plan gives to the coordinator. The writer answers when it
/// can.
struct claim_partitions {
  node_number coordinator{};
  std::uint64_t serial = 0;
  /// The newest that the coordinator has heard of.
  std::int64_t plan = 0;
};

struct partitions_claimed {
  std::uint64_t serial = 0;
  /// Why the writer has no term itself. Nothing else is set then.
  std::optional<std::string> failure;
  term_token term = term_token::none;
  std::int64_t plan = 0;
  partition_set partitions;
  /// No earlier term of these partitions can add to the journal after this.
  position head = 0;
  /// Every hold in them that was due before this has been expired.
  instant swept_until;
};

/// An entry is large, and passes from its job to the writer and back.
using entry_list = std::vector<indirect<batch_entry>>;

/// Entries to commit, at most one for each key until its verdict is back. Without any, it only reports the
/// sweep.
struct entry_batch {
  node_number coordinator{};
  term_token term = term_token::none;
  /// No open hold of the term's partitions is due before this, nor is any that is on its way to the writer.
  instant swept_until;
  entry_list entries;
};

/// Gives back some or all of one batch. With `deposed` it may have no entries, and only tell that the term
/// has ended; nothing of that term that is still unanswered will then be stored.
struct verdicts {
  term_token term = term_token::none;
  /// Absent if the entries have waited too long, and are untouched.
  std::optional<commit_status> status;
  std::string failure;
  position head = 0;
  entry_list entries;
  /// The SKUs of which the commit has sent their quota managers news.
  std::vector<sku_name> restocked;
};

/// A late payment is waiting to hear how far the coordinator has swept.
struct report_sweep {};

/// Units have been set aside for these reservations. Reading one collects them.
struct call_up {
  std::vector<reservation_id> ids;
};

// With a router.

struct read_batch {
  node_number router{};
  std::uint64_t serial = 0;
  /// The router keeps them too, in case the writer cannot answer.
  std::shared_ptr<const std::vector<tagged_command>> queries;
};

struct reads_answered {
  std::uint64_t serial = 0;
  /// How far the journal was confirmed after the queries arrived. Absent if the writer cannot tell, and then
  /// it has answered none.
  std::optional<position> confirmed;
  std::vector<tagged_answer> answers;
  /// The places of the queries that need the ledger itself.
  std::vector<std::uint32_t> unanswered;
};

// With a quota manager. The answers travel in order with the credits.

/// Asks for SKUs under new epochs. It replaces any earlier request of that manager.
struct load_skus {
  node_number manager{};
  std::uint64_t serial = 0;
  std::vector<sku_name> skus;
};

struct skus_loaded {
  std::uint64_t serial = 0;
  /// The writer's own.
  term_token term = term_token::none;
  /// Those that can be sold, in the order asked.
  std::vector<sku_stock> found;
};

/// Asks for those of the SKUs that the writer has in memory, as they are.
struct read_unsold {
  node_number manager{};
  std::uint64_t serial = 0;
  std::vector<sku_name> skus;
};

struct unsold_read {
  std::uint64_t serial = 0;
  std::vector<sku_stock> found;
};

/// From a router. Nobody is told of it but through the ledger, so a lost one is sent again.
struct close_journal {
  closing wanted;
};

// With a reconciler.

/// Asks the writer to checkpoint, and then to compare its memory with SQL.
struct check_writer {
  node_number reconciler{};
  std::uint64_t pass = 0;
};

struct writer_checked {
  std::uint64_t pass = 0;
  std::optional<std::string> failure;
  std::vector<difference> differences;
  bool is_last = false;
};

/// Makes the writer start a new term, with nothing in its memory.
struct reload_writer {};

}  // namespace holdfast

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::claim_partitions)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::partitions_claimed)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::entry_batch)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::verdicts)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::report_sweep)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::call_up)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::read_batch)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::reads_answered)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::load_skus)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::skus_loaded)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::read_unsold)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::unsold_read)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::check_writer)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::writer_checked)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::reload_writer)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::close_journal)
