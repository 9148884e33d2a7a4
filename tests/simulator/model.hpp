#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>
#include <vector>

#include "holdfast/domain/journal/batch_entry.hpp"
#include "holdfast/persistence/sql/connection.hpp"

namespace holdfast::testing {

struct broken_promise : std::runtime_error {
  using runtime_error::runtime_error;
};

template <class... Arguments>
void promise(bool is_kept, fmt::format_string<Arguments...> otherwise, Arguments&&... arguments) {
  if (!is_kept) throw broken_promise{fmt::format(otherwise, std::forward<Arguments>(arguments)...)};
}

/// The model's time: the number of commits that have added to the journal.
using moment = std::size_t;

/// One SKU in one warehouse.
struct plain_shelf {
  [[nodiscard]] units available() const { return std::max<units>(in[account::free] - safety, 0); }
  [[nodiscard]] units sellable(const std::optional<channel_name>& channel) const;

  struct accounts : std::array<units, 5> {
    units& operator[](account where) { return at(static_cast<std::size_t>(where)); }
    units operator[](account where) const { return at(static_cast<std::size_t>(where)); }
  } in{};
  units safety = 0;
  instant counted_at;
  std::vector<quota> quotas;
  /// By the commit that left it so.
  units just_taken = 0;
};

using plain_stock = std::map<sku_name, std::map<warehouse_name, plain_shelf>>;

/// The history of the shop, in plain sums that use none of the product's rules. It follows the journal commit
/// by commit, and throws `broken_promise` at an entry that no correct shop could have made.
class model {
public:
  struct version {
    moment since = 0;
    reservation hold;
  };

  void follow(sql::connection& ledger, instant now);

  [[nodiscard]] moment present() const { return stock.size() - 1; }

  /// After each moment.
  std::vector<plain_stock> stock{1};
  std::map<reservation_id, std::vector<version>> reservations;
  std::map<std::pair<sku_name, change_id>, moment> stock_calls;

  /// The most by which any node's clock may have been ahead.
  millis clock_lead{};

private:
  void begin_moment();
  void add_version(reservation hold, instant now);
  void add_record(record stored, instant now);
  void add_movement(sql::cursor& row, const std::optional<reservation_id>& holder, instant at);
  void check_count(const count_stock& call, instant committed_at);
  void check_signals(std::map<sku_name, std::vector<std::string>>& signals) const;
  void check_holding(const reservation& hold);
  void check_cap(const customer_id& customer);

  position head_ = 0;
  /// Of real goods; negative if they left.
  std::map<std::pair<sku_name, warehouse_name>, std::vector<std::pair<instant, units>>> arrivals_;
  /// By the movements alone.
  std::map<reservation_id, plain_stock> holdings_;
};

}  // namespace holdfast::testing
