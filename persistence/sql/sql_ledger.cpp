#include "holdfast/persistence/sql/sql_ledger.hpp"

#include <fmt/format.h>

#include "holdfast/persistence/journal/paginate.hpp"
#include "holdfast/persistence/sql/checkpoint.hpp"
#include "holdfast/persistence/sql/definition_tables.hpp"
#include "holdfast/persistence/sql/queue_tables.hpp"

namespace holdfast::sql {
namespace {

commit_result deposed() {
  return {commit_status::deposed, "the ledger's writer is changing"};
}

}  // namespace

std::optional<writer_term> sql_ledger::raise_fence(node_number node) {
  transaction claiming{db_, transaction::kind::claim};
  generation_at_claim_ = db_.generation();
  if (db_.value<node_number>("SELECT owner FROM owners WHERE partition = ?", writer_partition) != node)
    return std::nullopt;

  writer_term term;
  std::int64_t number = 0;
  {
    cursor row = db_.query(
        "SELECT term + 1, head, swept_until, closed_until, closed_before, "
        "  (SELECT dated_until FROM journal_pages ORDER BY last_entry DESC LIMIT 1) FROM fence");
    if (!row.next()) throw storage_error{"it is damaged: the table 'fence' is empty"};
    row.read(number, term.head, term.swept_until, term.closed.until, term.closed.before, term.dated_until);
  }
  // A restored ledger gives out its terms' numbers again, but not to the same node in the same millisecond.
  term.token = static_cast<term_token>(checksum_of(
      fmt::format("{} {} {}", number, fmt::underlying(node), clock_.now().time_since_epoch().count())));
  db_.run("UPDATE fence SET term = ?, token = ?", number, term.token);
  claiming.commit();
  return term;
}

std::optional<writer_term> sql_ledger::claim(node_number node) {
  std::optional<writer_term> term = raise_fence(node);
  if (!term) return term;
  // The claim is confirmed, and with it every commit before it.
  while (advance_checkpoint(db_, term->head) < term->head) {
  }
  const transaction snapshot{db_, transaction::kind::snapshot};
  term->books = read_books(db_);
  term->books.kit_count = count_kits(db_);
  term->queued_skus = read_queued_skus(db_);
  return term;
}

commit_result sql_ledger::commit(const ledger_commit& next) {
  try {
    return next.head() > next.after || next.must_store_mark ? append(next) : prove(next);
  } catch (const in_doubt& failure) {
    return {commit_status::unknown, failure.what()};
  } catch (const storage_error& failure) {
    return {commit_status::refused, failure.what()};
  }
}

commit_result sql_ledger::append(const ledger_commit& next) {
  const std::vector<stored_page> pages = paginate(next);
  table rows;
  for (const stored_page& page : pages) {
    rows.add_row(page.last, page.first, page.at, page.ends_commit, page.dated_until,
                 std::string_view{page.movements}, blob{page.records}, page.effects);
  }
  // After a reconnect, this may be a server whose checkpoint is older than the writer believes.
  db_.stay_connected();
  if (db_.generation() != generation_at_claim_) return deposed();

  const position confirmed = db_.shows_unconfirmed_commits() ? next.after : next.head();
  const std::array fence{cell{next.head()},       cell{confirmed},          cell{next.swept_until},
                         cell{next.closed.until}, cell{next.closed.before}, cell{next.token},
                         cell{next.after}};
  if (!db_.write_if("UPDATE fence SET head = ?, confirmed = ?, swept_until = ?, closed_until = ?, "
                    "closed_before = ? WHERE token = ? AND head = ?",
                    fence, "INSERT INTO journal_pages ?*", rows)) {
    return deposed();
  }
  return {.status = commit_status::durable, .confirmed = confirmed};
}

commit_result sql_ledger::prove(const ledger_commit& next) {
  const bool stands =
      db_.value<position>("SELECT head FROM fence WHERE token = ?", next.token) == next.after &&
      db_.generation() == generation_at_claim_;
  return stands ? commit_result{commit_status::durable} : deposed();
}

}  // namespace holdfast::sql
