#pragma once

#include "holdfast/persistence/index/shared_index.hpp"
#include "holdfast/persistence/ledger_reader.hpp"
#include "holdfast/persistence/sql/stock_reader.hpp"

namespace holdfast::sql {

class sql_reader final : public ledger_reader {
public:
  /// Both must outlive this.
  sql_reader(connection& db, index::shared_index& index) : db_(db), index_(index) {}

  answer read(std::optional<position> confirmed,
              const std::function<answer(ledger_snapshot&)>& query) override;
  position confirmed_head() override { return journal::confirmed_in(db_).end(); }

private:
  connection& db_;
  index::shared_index& index_;
  stock_reader stocks_;
};

}  // namespace holdfast::sql
