#include "holdfast/persistence/sql/checkpoint.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>

#include "holdfast/persistence/sql/definition_tables.hpp"
#include "holdfast/persistence/sql/queue_tables.hpp"
#include "holdfast/persistence/sql/stock_tables.hpp"

namespace holdfast::sql {
namespace {

/// SQLite takes no commit while it stores a checkpoint's first transaction. This many rows keep that to some
/// tens of ms.
constexpr std::size_t rows_per_checkpoint = 16'384;
/// Bounds the memory of a fold.
constexpr std::size_t skus_per_checkpoint = 131'072;

journal_fold fold_tail(connection& db, position until, const fold_reader& on_folded) {
  const transaction snapshot{db, transaction::kind::snapshot};
  journal source{db};
  if (until > source.end()) throw storage_error{"the journal has lost commits that were confirmed"};
  journal_fold fold{source.marks().checkpoint};
  // One that was cut short is finished first.
  const bool is_resumed = fold.stored.is_under_way();
  source.end_at(is_resumed ? fold.stored.target : until);
  source.for_each_page(fold.last, [&](const journal_page& page) {
    fold.add(page);
    return is_resumed || !page.ends_commit() ||
           (fold.row_count() < rows_per_checkpoint && fold.skus.size() < skus_per_checkpoint);
  });
  if (on_folded) on_folded(source, fold);
  return fold;
}

/// In the tables' order, each of their pages is visited once.
std::vector<const journal_fold::named_change*> in_sku_order(const journal_fold& fold) {
  std::vector<const journal_fold::named_change*> sorted;
  sorted.reserve(fold.skus.size());
  for (const auto& sku : fold.skus) sorted.push_back(&sku);
  boost::sort::pdqsort(sorted.begin(), sorted.end(),
                       [](const auto* left, const auto* right) { return left->first < right->first; });
  return sorted;
}

/// Fails if anybody else has moved it.
bool move_mark(connection& db, const checkpoint_mark& from, const checkpoint_mark& to) {
  return db
      .value<int>(
          "UPDATE checkpoint SET position = ?, target = ?, last_sku = ? "
          "WHERE position = ? AND target = ? AND last_sku = ? RETURNING 1",
          to.reached, to.target, to.last_sku, from.reached, from.target, from.last_sku)
      .has_value();
}

}  // namespace

position advance_checkpoint(connection& db, position until, std::size_t skus_per_slice,
                            const fold_reader& on_folded) {
  const journal_fold fold = fold_tail(db, until, on_folded);
  const std::int64_t read_from = db.generation();
  const auto changes = in_sku_order(fold);
  sku_changes rest{changes};

  checkpoint_mark mark = fold.stored;
  while (!rest.empty() && rest.front()->first <= mark.last_sku) rest = rest.subspan(1);
  while (mark.reached < fold.last) {
    const sku_changes slice = rest.first(std::min(rest.size(), skus_per_slice));
    rest = rest.subspan(slice.size());
    const checkpoint_mark next = rest.empty() ? checkpoint_mark{fold.last, fold.last}
                                              : checkpoint_mark{mark.reached, fold.last, slice.back()->first};
    // Before the transaction, which gives a waiting commit its turn.
    const table moved = rows_of_levels(slice);

    transaction writing{db, transaction::kind::write};
    if (db.generation() != read_from) throw storage_error{"the connection broke during a checkpoint"};
    if (!move_mark(db, mark, next)) break;
    if (!mark.is_under_way()) {
      write_stocks(db, changes);
      write_definitions(db, fold);
      write_places(db, fold);
    }
    add_to_levels(db, moved);
    writing.commit();
    mark = next;
  }
  return mark.reached;
}

}  // namespace holdfast::sql
