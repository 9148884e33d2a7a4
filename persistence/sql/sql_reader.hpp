#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "holdfast/persistence/index/journal_index.hpp"
#include "holdfast/persistence/ledger_reader.hpp"

namespace holdfast::sql {

/// Reads the ledger, and keeps the node's own index of it in a SQLite file. An index that is missing,
/// damaged, or of another history than the ledger's is built again.
class sql_reader : public ledger_reader {
public:
  /// A longer run means less merging, but more memory and more to read again after a restart.
  static constexpr std::size_t entries_per_run_default = 1 << 17;

  /// `db` must outlive this.
  sql_reader(connection& db, std::filesystem::path index_file,
             std::size_t entries_per_run = entries_per_run_default)
      : db_(db), index_file_(std::move(index_file)), entries_per_run_(entries_per_run) {}

  index_state advance() override;
  key_summary summarise_keys() override;
  std::vector<record> find(std::span<const record_key> keys) override;
  overdue_page overdue(const partition_set& partitions, deadline_cursor after, instant now,
                       std::size_t limit) override;
  std::vector<sku_stock> stock(std::span<const sku_name> skus) override;
  std::vector<sku_name> skus_after(const sku_name& after, std::size_t limit) override;
  movement_page movements(const list_movements& query) override;
  reservation_page reservations(const list_reservations& query) override;
  reservation_page holders(const list_holders& query) override;
  std::pair<std::vector<sku_stock>, movement_page> history(const read_history& query) override;
  event_page events(const list_events& query) override;
  subscriber_list subscribers(instant now) override;
  position head() override;
  shortfall_page shortfalls(const list_shortfalls& query) override;
  void find_moves_since(std::span<change::count* const> counts) override;
  std::optional<sale> find_sale(const sale_name& name) override;
  level_page check_levels(const stock_key& after, std::size_t limit) override;
  std::optional<kept_reconciliation> last_reconciliation() override;

private:
  /// Runs `read` on one snapshot of the ledger, with the index caught up to it.
  template <class Read>
  auto with_index(Read read);

  void catch_up();
  void store_tail();

  connection& db_;
  std::int64_t generation_ = 0;
  std::filesystem::path index_file_;
  std::size_t entries_per_run_;
  std::unique_ptr<index::journal_index> index_;
};

}  // namespace holdfast::sql
