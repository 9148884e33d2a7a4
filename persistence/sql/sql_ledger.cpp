#include "holdfast/persistence/sql/sql_ledger.hpp"

#include <algorithm>

#include "holdfast/domain/journal/posting.hpp"
#include "holdfast/persistence/sql/journal_table.hpp"
#include "holdfast/persistence/sql/reconciliation_tables.hpp"
#include "holdfast/persistence/sql/sale_tables.hpp"
#include "holdfast/persistence/sql/schema.hpp"
#include "holdfast/persistence/sql/stock_tables.hpp"
#include "holdfast/persistence/sql/tenure_tables.hpp"

namespace holdfast::sql {
namespace {

void post_sale_change(connection& db, batch_entry& each) {
  if (const auto* put = std::get_if<put_sale>(&each.action)) each.reply = store_sale(db, put->rules);
  if (const auto* removal = std::get_if<delete_sale>(&each.action))
    each.reply = remove_sale(db, removal->name);
}

void announce(const open_sku& sku, commit_result& result) {
  if (sku.is_epoch_raised()) return result.invalidations.push_back({sku.stock().sku, sku.first_epoch()});
  // Whoever raised the epoch may have died before it could tell the quota manager.
  if (sku.void_epoch() != epoch::none) result.invalidations.push_back({sku.stock().sku, sku.void_epoch()});
  if (portions freed = sku.freed(); !freed.empty()) {
    result.credits.push_back({sku.stock().sku, sku.stock().epoch, std::move(freed)});
  }
}

}  // namespace

tenure sql_ledger::claim(node_number node) {
  transaction writing{db_, transaction::kind::write};
  const tenure started = start_tenure(db_, node);
  writing.commit();
  generation_at_claim_ = db_.generation();
  return started;
}

commit_result sql_ledger::commit(ledger_batch& batch) {
  try {
    transaction writing{db_, transaction::kind::write};
    // After a reconnect, what the coordinator remembers may be of a history that this server does not have.
    if (db_.generation() != generation_at_claim_ || !is_standing(db_, batch.tenure)) {
      return {commit_status::deposed, "the partitions are changing hands"};
    }
    ledger_version version = stocks_.check(db_);
    working_set open{.now = clock_.now(), .priorities = priorities_};
    commit_result result = apply(batch, open, version);
    writing.commit();
    stocks_.take_back(open, version);
    // The actors are compared with the rows themselves, and must be repaired from those.
    for (const sku_name& sku : batch.snapshot) stocks_.forget(sku);
    return result;
  } catch (const in_doubt& failure) {
    return {commit_status::unknown, failure.what()};
  } catch (const storage_error& failure) {
    return {commit_status::refused, failure.what()};
  }
}

commit_result sql_ledger::apply(ledger_batch& batch, working_set& open, ledger_version& version) {
  const batch_needs needs = needs_of(batch.entries);
  stocks_.lend(db_, needs.skus, open);
  open_allowances(open, needs.with_customer);
  read_allowances(db_, open);
  read_physical_moves(db_, needs.counts);

  post(open, batch.entries);

  version.head = append_to_journal(db_, version.head, open);
  commit_result result{
      .status = commit_status::durable, .head = version.head, .has_written = !open.journal.empty()};

  write_skus(db_, open.skus.all());
  for (const open_sku& sku : open.skus.all()) announce(sku, result);
  write_allowances(db_, open);
  write_physical_moves(db_, open.physical);

  for (batch_entry* each : needs.sale_changes) post_sale_change(db_, *each);
  if (!needs.sale_changes.empty()) {
    open.skus = {};
    stocks_.clear();
  }
  // A sale leaves no entry in the journal, nor does the end of a quota.
  if (!result.has_written &&
      (!needs.sale_changes.empty() || std::ranges::any_of(open.skus.all(), &open_sku::is_epoch_raised)))
    version.revision = next_number(db_, "last_revision");

  // A batch of reads and refusals writes nothing, and so waits for no sync.
  if (result.has_written) store_sweep(db_, batch.tenure, batch.swept_until);
  result.snapshot = read_skus(db_, batch.snapshot);
  return result;
}

std::vector<sku_stock> sql_ledger::renew(std::span<const sku_name> skus) {
  transaction writing{db_, transaction::kind::write};
  ledger_version version = stocks_.check(db_);
  working_set open{.now = clock_.now(), .priorities = priorities_};
  stocks_.lend(db_, skus, open);
  std::vector<sku_stock> renewed;
  for (open_sku& sku : open.skus.all()) {
    sku.raise_epoch();
    renewed.push_back(sku.stock());
  }
  if (renewed.empty()) return renewed;
  write_skus(db_, open.skus.all());
  version.revision = next_number(db_, "last_revision");
  writing.commit();
  stocks_.take_back(open, version);
  std::ranges::sort(renewed, {}, &sku_stock::sku);
  return renewed;
}

void sql_ledger::keep(const reconciliation& pass, deadline_cursor checked_until) {
  // This gives back the memory of idle SKUs, and lets a row that was mended by hand take effect.
  stocks_.clear();
  transaction writing{db_, transaction::kind::write};
  store_reconciliation(db_, pass, checked_until);
  writing.commit();
}

}  // namespace holdfast::sql
