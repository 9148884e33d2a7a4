#pragma once

#include "holdfast/persistence/index/shared_index.hpp"
#include "holdfast/persistence/ledger_lookup.hpp"
#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::sql {

class sql_lookup : public ledger_lookup {
public:
  /// Both must outlive this.
  sql_lookup(connection& db, index::shared_index& index) : db_(db), index_(index) {}

  index_state advance() override;
  key_summary summarise_keys() override;
  std::vector<stored_record> find(std::span<const record_key> keys) override;
  overdue_page overdue(const partition_set& partitions, deadline_cursor after, instant now,
                       std::size_t limit) override;
  stock_reading load_skus(std::span<const sku_name> skus) override;
  sku_queues_ptr load_queues(const sku_name& sku, std::size_t waiters_max) override;
  std::vector<queue_place> load_places(const sku_name& sku, queue_ticket after, std::size_t limit) override;
  std::vector<units> load_allowances(std::span<const allowance_key> keys) override;

private:
  /// Runs `read` on one snapshot of the ledger, with the index caught up to it.
  template <class Read>
  auto with_index(Read read);

  connection& db_;
  index::shared_index& index_;
};

}  // namespace holdfast::sql
