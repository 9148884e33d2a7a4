#include "holdfast/persistence/sqlite/sqlite_ledger.hpp"

#include "holdfast/domain/bookkeeping.hpp"
#include "holdfast/persistence/sqlite/journal_table.hpp"
#include "holdfast/persistence/sqlite/reconciliation_tables.hpp"
#include "holdfast/persistence/sqlite/sale_tables.hpp"
#include "holdfast/persistence/sqlite/schema.hpp"
#include "holdfast/persistence/sqlite/stock_tables.hpp"
#include "holdfast/persistence/sqlite/tenure_tables.hpp"

namespace holdfast::sqlite {
namespace {

void post_sale_change(database& db, slip& each) {
  if (const auto* put = std::get_if<put_sale>(&each.action)) each.reply = store_sale(db, put->rules);
  if (const auto* removal = std::get_if<delete_sale>(&each.action))
    each.reply = remove_sale(db, removal->name);
}

void announce(const open_sku& sku, commit_result& result) {
  if (sku.is_epoch_raised()) {
    result.doubts.push_back({sku.stock().sku, sku.first_epoch()});
  } else if (portions freed = sku.freed(); !freed.empty()) {
    result.credits.push_back({sku.stock().sku, sku.stock().epoch, std::move(freed)});
  }
}

}  // namespace

sqlite_ledger::sqlite_ledger(const std::filesystem::path& file, const wall_clock& clock,
                             warehouse_priorities priorities)
    : db_(file, database::access::write), clock_(clock), priorities_(std::move(priorities)) {
  // The log is kept at its size between checkpoints, since syncing a file that does not grow is cheaper.
  db_.execute(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = OFF;"
      "PRAGMA cache_size = -32768; PRAGMA wal_autocheckpoint = 2000; PRAGMA journal_size_limit = 67108864");
  migrate(db_);
}

tenure sqlite_ledger::claim(const std::string& node, std::span<const std::uint32_t> partitions) {
  transaction writing{db_, transaction::kind::write};
  const tenure started = start_tenure(db_, node, partitions);
  writing.commit();
  return started;
}

commit_result sqlite_ledger::commit(ledger_batch& batch) {
  bool is_in_doubt = false;
  try {
    transaction writing{db_, transaction::kind::write};
    commit_result result = apply(batch);
    is_in_doubt = true;
    writing.commit();
    result.status = commit_status::durable;
    return result;
  } catch (const error& failure) {
    const bool is_unknown = is_in_doubt && !failure.is_incomplete_write();
    return {is_unknown ? commit_status::unknown : commit_status::refused, failure.what()};
  } catch (const storage_error& failure) {
    return {commit_status::refused, failure.what()};
  }
}

commit_result sqlite_ledger::apply(ledger_batch& batch) {
  require_tenure(db_, batch.tenure);
  const std::int64_t changes_before = db_.total_changes();

  books open{.now = clock_.now(), .priorities = priorities_};
  const std::vector<sku_name> skus = skus_needed(batch.slips);
  open.skus.reserve(skus.size());
  for (const sku_name& sku : skus) {
    if (auto stock = read_sku(db_, sku)) open.skus.try_emplace(sku, std::move(*stock), priorities_, open.now);
  }
  open_allowances(open, batch.slips);
  read_allowances(db_, open);

  post(open, batch.slips);

  commit_result result;
  if (!open.journal.empty()) result.head = append_to_journal(db_, open.journal, open.now);
  for (const sku_name& sku : skus) {
    const auto found = open.skus.find(sku);
    if (found == open.skus.end()) continue;
    write_sku(db_, found->second);
    announce(found->second, result);
  }
  write_allowances(db_, open);
  for (slip& each : batch.slips) post_sale_change(db_, each);

  // A batch of reads and refusals dirties no page, and so waits for no sync.
  if (db_.total_changes() != changes_before) store_sweep(db_, batch.tenure, batch.swept_until);

  for (const sku_name& sku : batch.census) {
    if (auto stock = read_sku(db_, sku)) result.census.push_back(std::move(*stock));
  }
  return result;
}

std::vector<sku_stock> sqlite_ledger::renew(std::span<const sku_name> skus) {
  transaction writing{db_, transaction::kind::write};
  const instant now = clock_.now();
  std::vector<sku_stock> renewed;
  for (const sku_name& sku : skus) {
    std::optional<sku_stock> stock = read_sku(db_, sku);
    if (!stock) continue;
    open_sku open{std::move(*stock), priorities_, now};
    open.raise_epoch();
    write_sku(db_, open);
    renewed.push_back(open.stock());
  }
  writing.commit();
  return renewed;
}

void sqlite_ledger::keep(const reconciliation& pass, deadline_cursor checked_until) {
  transaction writing{db_, transaction::kind::write};
  store_reconciliation(db_, pass, checked_until);
  writing.commit();
}

}  // namespace holdfast::sqlite
