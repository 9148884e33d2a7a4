#include "holdfast/persistence/sqlite/sqlite_reader.hpp"

#include <algorithm>
#include <limits>

#include <boost/range/adaptor/reversed.hpp>
#include <spdlog/spdlog.h>

#include "holdfast/domain/weight.hpp"
#include "holdfast/persistence/sqlite/journal_table.hpp"
#include "holdfast/persistence/sqlite/reconciliation_tables.hpp"
#include "holdfast/persistence/sqlite/sale_tables.hpp"
#include "holdfast/persistence/sqlite/stock_tables.hpp"

namespace holdfast::sqlite {
namespace {

constexpr std::int64_t found_weight_max = 8'192;
constexpr position end_of_journal = std::numeric_limits<position>::max();

}  // namespace

sqlite_reader::sqlite_reader(const std::filesystem::path& ledger_file, std::filesystem::path index_file,
                             std::size_t entries_per_run)
    : db_(ledger_file, database::access::read),
      index_file_(std::move(index_file)),
      entries_per_run_(entries_per_run) {}

template <class Read>
auto sqlite_reader::with_index(Read read) {
  const auto attempt = [&] {
    const transaction snapshot{db_, transaction::kind::snapshot};
    catch_up();
    return read(*index_);
  };
  try {
    return attempt();
  } catch (const index::unusable& failure) {
    spdlog::warn("building {} again from the ledger: {}", index_file_.string(), failure.what());
    index_.reset();
    index::journal_index::remove(index_file_);
    return attempt();
  }
}

void sqlite_reader::catch_up() {
  if (!index_) {
    auto opened = std::make_unique<index::journal_index>(index_file_);
    if (opened->watermark() > 0 && seal_of(db_, opened->watermark()) != opened->seal()) {
      throw index::unusable{"it follows another ledger, or a later state of this one"};
    }
    index_ = std::move(opened);
  }
  // A full slice means a long way to go, and the tail must not grow all the way.
  while (follow_journal(db_, index_->recent(), entries_per_run_) == entries_per_run_) store_tail();
}

void sqlite_reader::store_tail() {
  index_->store_tail(seal_of(db_, index_->recent().last()).value());
}

index_state sqlite_reader::advance() {
  return with_index([&](index::journal_index& index) {
    const bool is_run_due =
        index.recent().last() - index.watermark() >= static_cast<position>(entries_per_run_);
    if (is_run_due) store_tail();
    const bool has_backlog = is_run_due || index.tidy();
    return index_state{index.watermark(), index.filters(), has_backlog};
  });
}

key_summary sqlite_reader::summarise_keys() {
  return with_index([](index::journal_index& index) {
    return key_summary{
        {index.watermark(), index.filters(), true}, index.recent().digests(), index.recent().last()};
  });
}

std::pair<position, record> sqlite_reader::find_latest(const record_key& key) {
  const std::vector<position> candidates = index_->positions(digest_of(key));
  for (const position entry : boost::adaptors::reverse(candidates)) {
    record stored = read_record(db_, entry);
    if (is_stored_under(stored, key)) return {entry, std::move(stored)};
  }
  return {};
}

std::vector<record> sqlite_reader::find(std::span<const record_key> keys) {
  return with_index([&](index::journal_index& /*index*/) {
    std::vector<record> found;
    found.reserve(keys.size());
    for (std::int64_t weight = 0; found.size() < keys.size() && weight < found_weight_max;) {
      weight += weight_of(found.emplace_back(find_latest(keys[found.size()]).second));
    }
    return found;
  });
}

overdue_page sqlite_reader::overdue(deadline_cursor after, instant now, std::size_t limit) {
  return with_index([&](index::journal_index& index) {
    overdue_page page{.next = after};
    std::size_t examined = 0;
    for (const deadline_cursor& deadline : index.deadlines(after, limit + 1)) {
      if (deadline.due > now || examined++ == limit) {
        page.next_due = deadline.due;
        break;
      }
      page.next = deadline;
      // A deadline stands as long as no later entry has changed its reservation.
      reservation_id id = std::get<reservation>(read_record(db_, deadline.entry)).id;
      const bool is_last = index.positions(digest_of(id), deadline.entry, 1).empty();
      if (is_last || find_latest(id).first == deadline.entry) page.ids.push_back(std::move(id));
    }
    return page;
  });
}

std::vector<sku_stock> sqlite_reader::stock(std::span<const sku_name> skus) {
  const transaction snapshot{db_, transaction::kind::snapshot};
  std::vector<sku_stock> found;
  for (const sku_name& sku : skus) {
    if (auto stock = read_sku(db_, sku)) found.push_back(std::move(*stock));
  }
  return found;
}

std::vector<sku_name> sqlite_reader::skus_after(const sku_name& after, std::size_t limit) {
  std::vector<sku_name> skus;
  cursor rows = db_.query("SELECT sku FROM skus WHERE sku > ? ORDER BY sku LIMIT ?", after, limit);
  while (rows.next()) skus.push_back(rows.read<sku_name>());
  return skus;
}

movement_page sqlite_reader::movements(const list_movements& query) {
  return with_index([&](index::journal_index& index) {
    movement_page page;
    if (query.reservation) {
      for (const position entry : index.positions(digest_of(*query.reservation))) {
        read_movements(db_, entry, end_of_change(db_, entry), query, page);
      }
    } else if (query.sku) {
      // Each block has at least one of the SKU's movements, unless its digest is another's too.
      for (position done = index::block_of(query.after) - 1; !page.next;) {
        const std::vector<position> blocks = index.positions(digest_of(*query.sku), done, query.limit);
        if (blocks.empty()) break;
        for (const position block : blocks)
          read_movements(db_, block, block + index::block_size - 1, query, page);
        done = blocks.back();
      }
    } else {
      read_movements(db_, 0, end_of_journal, query, page);
    }
    return page;
  });
}

std::optional<sale> sqlite_reader::find_sale(const sale_name& name) {
  return sqlite::read_sale(db_, name);
}

level_page sqlite_reader::check_levels(const stock_key& after, std::size_t limit) {
  return with_index([&](index::journal_index& index) {
    const index::level_map stored =
        index::read_levels(db_.query("SELECT sku, warehouse, on_hand, cart, ordered, paid FROM stock_levels "
                                     "WHERE (sku, warehouse) > (?, ?) ORDER BY sku, warehouse LIMIT ?",
                                     after.sku, after.warehouse, limit));
    level_page page{.checked = std::ssize(stored)};
    if (stored.size() == limit) page.next = stored.rbegin()->first;
    page.differences = index::compare_levels(stored, index.sums(after, page.next));
    return page;
  });
}

std::optional<kept_reconciliation> sqlite_reader::last_reconciliation() {
  return read_last_reconciliation(db_);
}

}  // namespace holdfast::sqlite
