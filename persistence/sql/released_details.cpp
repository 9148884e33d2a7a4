#include <map>

#include "holdfast/domain/limits.hpp"
#include "holdfast/persistence/journal/record_codec.hpp"
#include "holdfast/persistence/sql/migrations.hpp"

namespace holdfast::sql {
namespace {

constexpr std::size_t released_rows_per_read = 8'192;

struct released_row {
  position entry = 0;
  instant at;
  std::string reservation;
  std::string why;
  std::optional<sku_name> sku;
  std::optional<warehouse_name> warehouse;
  /// Only the first row of a change has it.
  std::optional<std::string> record;
};

struct released_detail {
  position entry = 0;
  std::optional<channel_name> channel;
  std::optional<instant> happened_at;
};

std::vector<released_row> read_reservation_rows(connection& db, position after) {
  std::vector<released_row> rows;
  cursor found = db.query(
      "SELECT position, at, reservation, cause, sku, warehouse, record FROM released_journal "
      "WHERE position > ? AND reservation IS NOT NULL AND quantity IS NOT NULL ORDER BY position LIMIT ?",
      after, released_rows_per_read);
  while (found.next()) {
    released_row& row = rows.emplace_back();
    found.read(row.entry, row.at, row.reservation, row.why, row.sku, row.warehouse, row.record);
  }
  return rows;
}

/// Damage is left for the audit to name, and does not stop the upgrade.
template <class Record>
Record record_of(std::string_view id, std::string_view bytes) {
  try {
    record stored = decode(id, bytes);
    auto* found = std::get_if<Record>(&stored);
    return found != nullptr ? std::move(*found) : Record{};
  } catch (const storage_error&) {
    return {};
  }
}

void date_counts(connection& db) {
  for (position after = 0;;) {
    const position began = after;
    table dated;
    for (cursor rows = db.query(
             "SELECT position, change, record FROM released_journal WHERE position > ? AND cause = 'count' "
             "AND quantity IS NOT NULL AND record IS NOT NULL ORDER BY position LIMIT ?",
             after, released_rows_per_read);
         rows.next();) {
      std::string_view id;
      std::string_view bytes;
      rows.read(after, id, bytes);
      if (const auto as_of = record_of<count_stock>(id, bytes).as_of) dated.add_row(after, *as_of);
    }
    if (after == began) return;
    db.run_for("INSERT INTO released_details (position, as_of) ?*", dated);
  }
}

/// Tells each movement's details, given the rows in order.
class detail_finder {
public:
  explicit detail_finder(connection& db) : db_(db) {}

  released_detail details_of(const released_row& row) {
    if (row.record || row.reservation != reservation_) start_change(row);
    return {row.entry, channel_, happened_at_};
  }

private:
  void start_change(const released_row& row) {
    reservation_ = row.reservation;
    const auto hold = record_of<reservation>(row.reservation, row.record.value_or(""));
    channel_ = hold.channel;
    happened_at_.reset();
    if (!hold.shipped_at) return;
    if ((row.why == "ship" || row.why == "counted_ship") && was_time_given(row, *hold.shipped_at))
      happened_at_ = std::min(*hold.shipped_at, row.at + clock_lead_max);
    if (hold.state == hold_state::paid) {
      last_given_[row.reservation] = *hold.shipped_at;
    } else {
      last_given_.erase(row.reservation);
    }
  }

  /// A record keeps the time of an earlier parcel if the next gives none. The goods of that one then left the
  /// stock at its commit.
  bool was_time_given(const released_row& row, instant shipped_at) {
    const auto earlier = last_given_.find(row.reservation);
    if (earlier == last_given_.end() || earlier->second != shipped_at || row.why == "counted_ship")
      return true;
    return !db_.value<int>("SELECT 1 FROM physical_moves WHERE sku = ? AND warehouse = ? AND at = ?", row.sku,
                           row.warehouse, row.at);
  }

  connection& db_;
  /// Of the reservations that have more to ship.
  std::map<std::string, instant> last_given_;
  // Of the change that is being read.
  std::string reservation_;
  std::optional<channel_name> channel_;
  std::optional<instant> happened_at_;
};

}  // namespace

void fill_released_details(connection& db) {
  date_counts(db);
  detail_finder finder{db};
  for (std::vector<released_row> rows = read_reservation_rows(db, 0); !rows.empty();
       rows = read_reservation_rows(db, rows.back().entry)) {
    std::vector<released_detail> details;
    details.reserve(rows.size());
    for (const released_row& row : rows) details.push_back(finder.details_of(row));
    table given;
    for (const released_detail& each : details)
      if (each.channel || each.happened_at) given.add_row(each.entry, each.channel, each.happened_at);
    db.run_for("INSERT INTO released_details (position, channel, happened_at) ?*", given);
  }
}

}  // namespace holdfast::sql
