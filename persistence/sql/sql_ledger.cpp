#include "holdfast/persistence/sql/sql_ledger.hpp"

#include <deque>

#include "holdfast/domain/bookkeeping.hpp"
#include "holdfast/persistence/sql/journal_table.hpp"
#include "holdfast/persistence/sql/reconciliation_tables.hpp"
#include "holdfast/persistence/sql/sale_tables.hpp"
#include "holdfast/persistence/sql/stock_tables.hpp"
#include "holdfast/persistence/sql/tenure_tables.hpp"

namespace holdfast::sql {
namespace {

void post_sale_change(connection& db, slip& each) {
  if (const auto* put = std::get_if<put_sale>(&each.action)) each.reply = store_sale(db, put->rules);
  if (const auto* removal = std::get_if<delete_sale>(&each.action))
    each.reply = remove_sale(db, removal->name);
}

void announce(const open_sku& sku, commit_result& result) {
  if (sku.is_epoch_raised()) return result.doubts.push_back({sku.stock().sku, sku.first_epoch()});
  // Whoever raised the epoch may have died before it could tell the quota manager.
  if (sku.void_epoch() != epoch::none) result.doubts.push_back({sku.stock().sku, sku.void_epoch()});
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
    // After a reconnect, what the desk remembers may be of a history that this server does not have.
    if (db_.generation() != generation_at_claim_ || !is_standing(db_, batch.tenure)) {
      return {commit_status::deposed, "the partitions are changing hands"};
    }
    commit_result result = apply(batch);
    writing.commit();
    return result;
  } catch (const in_doubt& failure) {
    return {commit_status::unknown, failure.what()};
  } catch (const storage_error& failure) {
    return {commit_status::refused, failure.what()};
  }
}

commit_result sql_ledger::apply(ledger_batch& batch) {
  books open{.now = clock_.now(), .priorities = priorities_};
  const std::vector<sku_name> skus = skus_needed(batch.slips);
  open.skus.reserve(skus.size());
  for (sku_stock& stock : read_skus(db_, skus)) {
    open.skus.try_emplace(sku_name{stock.sku}, std::move(stock), priorities_, open.now);
  }
  open_allowances(open, batch.slips);
  read_allowances(db_, open);
  std::vector<posting::count*> counts;
  for (slip& each : batch.slips) {
    if (auto* count = std::get_if<posting::count>(&each.action)) counts.push_back(count);
  }
  read_physical_moves(db_, counts);

  post(open, batch.slips);

  commit_result result{
      .status = commit_status::durable, .head = head_of_journal(db_), .has_written = !open.journal.empty()};
  result.head = append_to_journal(db_, result.head, open);

  std::vector<const open_sku*> touched;
  for (const sku_name& sku : skus) {
    if (const auto found = open.skus.find(sku); found != open.skus.end()) touched.push_back(&found->second);
  }
  write_skus(db_, touched);
  for (const open_sku* sku : touched) announce(*sku, result);
  write_allowances(db_, open);
  write_physical_moves(db_, open.physical);
  for (slip& each : batch.slips) post_sale_change(db_, each);

  // A batch of reads and refusals writes nothing, and so waits for no sync.
  if (result.has_written) store_sweep(db_, batch.tenure, batch.swept_until);
  result.census = read_skus(db_, batch.census);
  return result;
}

std::vector<sku_stock> sql_ledger::renew(std::span<const sku_name> skus) {
  transaction writing{db_, transaction::kind::write};
  const instant now = clock_.now();
  std::vector<sku_stock> renewed = read_skus(db_, skus);
  std::deque<open_sku> opened;
  std::vector<const open_sku*> touched;
  for (sku_stock& stock : renewed) {
    open_sku& sku = opened.emplace_back(std::move(stock), priorities_, now);
    sku.raise_epoch();
    stock = sku.stock();
    touched.push_back(&sku);
  }
  write_skus(db_, touched);
  writing.commit();
  return renewed;
}

void sql_ledger::keep(const reconciliation& pass, deadline_cursor checked_until) {
  transaction writing{db_, transaction::kind::write};
  store_reconciliation(db_, pass, checked_until);
  writing.commit();
}

}  // namespace holdfast::sql
