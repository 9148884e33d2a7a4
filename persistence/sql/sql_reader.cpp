#include "holdfast/persistence/sql/sql_reader.hpp"

#include "holdfast/persistence/sql/archive_tables.hpp"
#include "holdfast/persistence/sql/availability_changes.hpp"
#include "holdfast/persistence/sql/balances.hpp"
#include "holdfast/persistence/sql/event_reader.hpp"
#include "holdfast/persistence/sql/physical_moves.hpp"
#include "holdfast/persistence/sql/reconciliation_tables.hpp"
#include "holdfast/persistence/sql/searches.hpp"
#include "holdfast/persistence/sql/shortfalls.hpp"
#include "holdfast/persistence/sql/stock_calls_reader.hpp"
#include "holdfast/persistence/sql/subscriber_table.hpp"

namespace holdfast::sql {
namespace {

class sql_snapshot final : public ledger_snapshot {
public:
  sql_snapshot(connection& db, std::optional<position> confirmed, index::shared_index::handle& index,
               stock_reader& stocks)
      : transaction_(db, transaction::kind::snapshot),
        source_(journal::confirmed_in(db, confirmed.value_or(0))),
        confirmed_(source_.end()),
        index_(index),
        stocks_(stocks) {
    if (!confirmed) source_.end_at(source_.marks().head);
  }

  stock_reading stock(std::span<const sku_name> skus) override { return stocks_.read(source_, skus); }
  const definition_books& books() override { return stocks_.books(source_); }

  std::vector<sku_name> kits_after(const sku_name& after, std::size_t limit) override {
    return stocks_.kits_after(source_, after, limit);
  }

  std::vector<sku_name> skus_after(const sku_name& after, std::size_t limit) override {
    return stocks_.skus_after(source_, after, limit);
  }

  suspect_skus suspects(stock_concern concern, const sku_name& after) override {
    return stocks_.suspects(source_, concern, after);
  }

  std::vector<units> moves_since(std::span<const count_stock> counts) override {
    return read_moves_since(indexed(), counts);
  }

  archive_state archive() override { return read_archive_state(source_); }

  bool is_archived(const reservation_id& id) override {
    if (source_.marks().closed.until == 0) return false;
    const record_key key = id;
    const stored_record found = indexed().find({&key, 1}).front();
    return holdfast::is_archived(found.subject, found.entry, source_.marks().closed);
  }

  journal_slice slice(const read_slice& query) override {
    if (query.after < source_.marks().archived) throw_archived();
    return cut_slice(source_, query.after, source_.marks().closed.until);
  }

  balance_page balances(const list_balances& query) override { return read_balance_page(source_, query); }

  movement_page movements(const list_movements& asked) override {
    list_movements query = asked;
    // An open reservation keeps all of its own.
    if (!query.reservation) {
      check_unbroken(query.after);
      if (query.after.entry == 0) query.after = {source_.marks().archived};
    }
    return from_bookmark(query.after, [&] { return indexed().movements(query); });
  }

  movement_page history(const read_history& query) override {
    check_unbroken(query.before);
    return from_bookmark(query.before, [&] { return indexed().newest_movements(query); });
  }

  std::vector<past_call> calls_beside(movement_page& page, const read_history& query) override {
    std::vector<past_call> calls = read_calls_beside(page, indexed(), query);
    if (page.next) page.next->seal = source_.seal_at(page.next->entry);
    return calls;
  }

  reservation_page reservations(const list_reservations& query) override {
    return from_bookmark(query.after, [&] { return search_reservations(indexed(), query); });
  }

  reservation_page holders(const list_holders& query) override {
    return from_bookmark(query.before, [&] { return find_holders(indexed(), stocks_, query); });
  }

  event_page events(const list_events& query) override {
    if (query.after) check_unbroken(*query.after);
    const bool may_lack_answered = source_.end() > confirmed_;
    source_.end_at(confirmed_);
    event_page page = read_events(source_, query.after ? query.after->entry : confirmed_, query.limit);
    // Without the writer, there is no telling whether the last commit was answered or could still be lost.
    if (may_lack_answered && page.next.entry >= confirmed_ && page.items.size() < query.limit)
      throw_unconfirmed();
    if (const std::optional<std::string>& prefix = query.subject_prefix)
      std::erase_if(page.items, [&](const event& each) { return !subject_of(each).starts_with(*prefix); });
    return page;
  }

  reservation_events events_of(const list_reservation_events& query) override {
    check(query.after);
    reservation_events page = read_events_of(indexed(), query);
    if (!page.items.empty() && page.items.back().mark.entry > confirmed_) throw_unconfirmed();
    return page;
  }

  changed_names availability_changes(const list_availability_changes& query, instant now) override {
    for (const auto& each : {query.after.from, query.after.until}) {
      if (each) check_unbroken(each->mark);
      if (each && each->mark.entry > confirmed_) throw_unconfirmed();
    }
    source_.end_at(confirmed_);
    return find_availability_changes(source_, stocks_, query, now);
  }

  shortfall_page shortfalls(const list_shortfalls& query) override {
    return find_shortfalls(indexed(), stocks_, query);
  }

  subscriber_list subscribers(instant now) override { return read_subscribers(source_, now); }

  std::optional<kept_reconciliation> last_reconciliation() override {
    return read_last_reconciliation(source_.db());
  }

private:
  [[nodiscard]] indexed_journal indexed() { return {source_, index_}; }

  [[noreturn]] static void throw_unconfirmed() {
    throw storage_error{"its last commit is not known to be confirmed"};
  }

  [[noreturn]] static void throw_archived() {
    throw lost_bookmark{"the history at the cursor has been archived; start again without it"};
  }

  /// For a reader that must miss nothing. One without a cursor begins where the ledger does.
  void check_unbroken(const bookmark& start) {
    if (start.entry < source_.marks().archived && (start.entry > 0 || start.seal)) throw_archived();
    check(start);
  }

  void check(const bookmark& start) {
    if (source_.has(start)) return;
    if (start.entry < source_.marks().archived) throw_archived();
    throw lost_bookmark{
        "the cursor is not of this ledger's history, which may have been restored from a backup; start again "
        "without it"};
  }

  /// Checks the bookmark that a page starts from, and seals the one that it ends with.
  template <class Read>
  std::invoke_result_t<Read> from_bookmark(const bookmark& start, Read read_page) {
    check(start);
    auto page = read_page();
    if (page.next) page.next->seal = source_.seal_at(page.next->entry);
    return page;
  }

  transaction transaction_;
  journal source_;
  position confirmed_;
  index::shared_index::handle& index_;
  stock_reader& stocks_;
};

}  // namespace

answer sql_reader::read(std::optional<position> confirmed,
                        const std::function<answer(ledger_snapshot&)>& query) {
  return index_.with_handle([&](index::shared_index::handle& index) {
    sql_snapshot snapshot{db_, confirmed, index, stocks_};
    return query(snapshot);
  });
}

}  // namespace holdfast::sql
