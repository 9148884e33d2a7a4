#include "holdfast/persistence/sql/checkpoint.hpp"

#include "holdfast/persistence/sql/definition_tables.hpp"
#include "holdfast/persistence/sql/journal.hpp"
#include "holdfast/persistence/sql/queue_tables.hpp"
#include "holdfast/persistence/sql/stock_tables.hpp"

namespace holdfast::sql {
namespace {

/// SQLite takes no commit while it stores a checkpoint. This many rows keep that to some tens of ms.
constexpr std::size_t rows_per_checkpoint = 24'576;

journal_fold fold_tail(connection& db, position until) {
  const transaction snapshot{db, transaction::kind::snapshot};
  journal source{db};
  if (until > source.end()) throw storage_error{"the journal has lost commits that were confirmed"};
  source.end_at(until);
  journal_fold fold{source.marks().checkpoint};
  source.for_each_page(fold.after, [&](const journal_page& page) {
    fold.add(page);
    return !page.ends_commit() || fold.row_count() < rows_per_checkpoint;
  });
  return fold;
}

}  // namespace

position advance_checkpoint(connection& db, position until) {
  const journal_fold fold = fold_tail(db, until);
  if (fold.last == fold.after) return fold.last;

  const std::int64_t read_from = db.generation();
  transaction writing{db, transaction::kind::write};
  if (db.generation() != read_from) throw storage_error{"the connection broke during a checkpoint"};
  const auto moved_to = db.value<position>(
      "UPDATE checkpoint SET position = ? WHERE position = ? RETURNING position", fold.last, fold.after);
  if (!moved_to) return fold.after;
  write_stocks(db, fold);
  write_definitions(db, fold);
  write_places(db, fold);
  writing.commit();
  return fold.last;
}

}  // namespace holdfast::sql
