#include "holdfast/persistence/sql/thinning.hpp"

#include "holdfast/persistence/journal/entry_codec.hpp"
#include "holdfast/persistence/sql/archive_tables.hpp"
#include "holdfast/persistence/sql/balances.hpp"
#include "holdfast/persistence/sql/indexed_journal.hpp"

namespace holdfast::sql {
namespace {

/// A look-up reads a whole thin page.
constexpr std::size_t thin_page_bytes = 8'000;
constexpr std::size_t thin_pages_per_sweep = 64;
constexpr std::size_t ids_per_read = 512;
constexpr std::size_t allowances_per_step = 8'192;

/// What one step will write.
struct thinning {
  journal_marks marks;
  position swept = 0;
  std::vector<thin_page> pages;
  /// Absent in a sweep, which only rewrites thin pages.
  std::optional<journal_fold> slice;
  /// A deleted sale whose cap still names customers.
  std::optional<std::int64_t> ended_sale;
  std::optional<problem> refused;
};

/// Tells the entries that stay from those that go.
class sieve {
public:
  void add(const journal_page& page) {
    for (const journal_entry& entry : page.entries()) {
      if (!entry.reservation.empty() && stays_.try_emplace(entry.reservation).second)
        ids_.emplace_back(reservation_id{entry.reservation});
    }
  }

  /// Call it once all pages have been added.
  void look_up(const indexed_journal& history) {
    for (std::span<const record_key> rest{ids_}; !rest.empty();) {
      const std::span some = rest.first(std::min(rest.size(), ids_per_read));
      for (auto id = some.begin(); const stored_record& latest : history.find(some)) {
        const auto& asked = std::get<reservation_id>(*id++);
        if (latest.entry == 0) throw index::unusable{fmt::format("it lacks '{}'", asked)};
        stays_[asked] = std::holds_alternative<reservation>(latest.subject);
      }
      rest = rest.subspan(some.size());
    }
  }

  void sift(const journal_page& page, thin_page& into) const {
    for (const journal_entry& entry : page.entries()) {
      if (!entry.reservation.empty() && stays_.at(entry.reservation)) {
        append_entry(into.entries ? *into.entries : into.entries.emplace(), entry);
      } else if (const std::optional<record_key> key = page.key_begun_at(entry)) {
        into.add(print_of(*key));
      }
    }
  }

private:
  boost::unordered_flat_map<reservation_id, bool> stays_;
  std::vector<record_key> ids_;
};

void plan_sweep(const indexed_journal& history, thinning& step) {
  connection& db = history.source().db();
  std::vector<position> lasts;
  for (cursor rows = db.query("SELECT last_entry FROM thin_pages WHERE entries IS NOT NULL AND last_entry > "
                              "? ORDER BY last_entry LIMIT ?",
                              step.swept, thin_pages_per_sweep);
       rows.next();) {
    lasts.push_back(rows.read<position>());
  }
  step.swept = lasts.size() == thin_pages_per_sweep ? lasts.back() : step.marks.archived;

  sieve kept;
  for (const position last : lasts) kept.add(*history.source().page_at(last));
  kept.look_up(history);
  for (const position last : lasts) {
    thin_page page = read_thin_page(db, last);
    const std::optional<std::string> before = std::exchange(page.entries, std::nullopt);
    kept.sift(*history.source().page_at(last), page);
    if (page.entries != before) step.pages.push_back(std::move(page));
  }
}

void plan_slice(const indexed_journal& history, const remove_slice& request, thinning& step) {
  journal& source = history.source();
  const position after = step.marks.archived;
  journal_slice slice{after};
  journal_fold& fold = step.slice.emplace(after);
  sieve kept;
  for_pages_of_slice(source, after, request.until, [&](const journal_page& page) {
    append_to_slice(slice, page);
    fold.add(page);
    kept.add(page);
  });
  if (slice.last != request.until || checksum_of(slice.entries) != request.checksum) {
    step.refused =
        refusal(problem_code::wrong_state, "the copy of the entries {} to {} is not what this ledger has",
                after + 1, request.until);
    return;
  }

  kept.look_up(history);
  for_pages_of_slice(source, after, request.until, [&](const journal_page& page) {
    const auto is_full = [](const thin_page& each) {
      return each.prints.size() + (each.entries ? each.entries->size() : 0) >= thin_page_bytes;
    };
    if (step.pages.empty() || is_full(step.pages.back())) step.pages.push_back({.first = page.first()});
    thin_page& thin = step.pages.back();
    thin.last = page.last();
    thin.seal = page.seal_at(page.last());
    kept.sift(page, thin);
  });
  step.swept = request.until;
}

std::optional<std::int64_t> find_ended_sale(connection& db) {
  for (std::int64_t after = -1;;) {
    const auto sale =
        db.value<std::int64_t>("SELECT sale FROM allowances WHERE sale > ? ORDER BY sale LIMIT 1", after);
    if (!sale || !db.value<int>("SELECT 1 FROM sales WHERE serial = ?", *sale)) return sale;
    after = *sale;
  }
}

thinning plan_step(const indexed_journal& history, const remove_slice& request) {
  thinning step{history.source().marks(), read_swept(history.source())};
  if (request.until > step.marks.closed.until) {
    step.refused = refusal(problem_code::wrong_state, "the books are closed only up to the entry {}",
                           step.marks.closed.until);
  } else if (step.swept < step.marks.archived) {
    plan_sweep(history, step);
  } else if (request.until > step.marks.checkpoint.reached) {
    step.refused = refusal(problem_code::busy, "the checkpoint has yet to pass those entries");
  } else if (request.until > step.marks.archived) {
    if (request.until == step.marks.closed.until) step.ended_sale = find_ended_sale(history.source().db());
    if (!step.ended_sale) plan_slice(history, request, step);
  }
  return step;
}

void delete_slice(connection& db, const journal_marks& marks, const journal_fold& slice) {
  add_to_balances(db, slice);
  db.run("DELETE FROM journal_pages WHERE last_entry > ? AND last_entry <= ?", slice.stored.reached,
         slice.last);
  if (slice.stored.reached >= marks.released) return;

  db.run("DELETE FROM released_journal WHERE position > ? AND position <= ?", slice.stored.reached,
         slice.last);
  db.run("DELETE FROM released_details WHERE position > ? AND position <= ?", slice.stored.reached,
         slice.last);
  // No count can ask for these any more.
  for (const auto& [sku, changed] : slice.skus)
    db.run("DELETE FROM physical_moves WHERE sku = ? AND at < ?", sku, marks.closed.before);
}

void carry_out(connection& db, const thinning& step) {
  const auto is_next = db.value<int>(
      "UPDATE archive SET position = ?, swept_for = ?, swept = ?, removals = removals + 1 WHERE removals = ? "
      "RETURNING 1",
      step.slice ? step.slice->last : step.marks.archived, step.marks.closed.until, step.swept,
      step.marks.removals);
  // Somebody else is archiving too, and the answer shows how far.
  if (!is_next) return;

  // Otherwise SQLite would leave the customers' ids in its free pages.
  const bool is_sqlite = db.kind() == connection::engine::sqlite;
  if (is_sqlite) db.execute("PRAGMA secure_delete = ON");
  if (step.slice) delete_slice(db, step.marks, *step.slice);
  if (step.ended_sale) {
    db.run(
        "DELETE FROM allowances WHERE sale = ?1 AND customer IN (SELECT customer FROM allowances WHERE sale "
        "= ?1 LIMIT ?2)",
        *step.ended_sale, allowances_per_step);
  }
  table rows;
  for (const thin_page& page : step.pages) {
    rows.add_row(page.last, page.first, page.seal,
                 page.entries ? std::optional{blob{*page.entries}} : std::nullopt, blob{page.prints});
  }
  db.run_for(
      "INSERT INTO thin_pages ?* ON CONFLICT (last_entry) DO UPDATE SET entries = excluded.entries, prints = "
      "excluded.prints",
      rows);
  if (is_sqlite) db.execute("PRAGMA secure_delete = OFF");
}

}  // namespace

answer thin_journal(connection& db, index::shared_index& index, const remove_slice& request) {
  const thinning step = index.with_handle([&](index::shared_index::handle& handle) {
    const transaction snapshot{db, transaction::kind::snapshot};
    journal source{db};
    return plan_step({source, handle}, request);
  });
  if (step.refused) return *step.refused;

  const std::int64_t read_from = db.generation();
  transaction writing{db, transaction::kind::write};
  if (db.generation() != read_from) throw storage_error{"the connection broke in the middle of a step"};
  carry_out(db, step);
  archive_state state = read_archive_state(journal{db});
  writing.commit();
  return state;
}

}  // namespace holdfast::sql
