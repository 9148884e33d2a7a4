#include "simulator/judge/history.hpp"

#include "simulator/judge/check_change.hpp"
#include "simulator/judge/check_commit.hpp"
#include "simulator/promise.hpp"

namespace holdfast::testing {
namespace {

history_entry find_authors(std::span<const model::shop* const> commit_so_far, const ledger_change& change,
                           const std::string& subject, const open_attempts& open,
                           const clock_reading& clock) {
  history_entry entry;
  std::string objection = fmt::format("unexplained: no request under way could have changed {} so", subject);
  promise(open.contains(subject), "{}", objection);
  for (const attempt* each : open.at(subject)) {
    try {
      std::optional<model::shop> after = replay_request(commit_so_far, change, *each, clock);
      if (!after) continue;
      entry.state = std::move(*after);
      entry.authors.push_back(each);
    } catch (const broken_promise& failure) {
      // The change may be another attempt's, so this counts only if none fits.
      objection += fmt::format("\n  if it was call {}, {}", each->call, failure.what());
    }
  }
  promise(!entry.authors.empty(), "{}", objection);
  return entry;
}

}  // namespace

void history::follow(const observed_commit& commit, const open_attempts& open, const clock_reading& clock) {
  const moment start = present();
  std::vector<const model::shop*> commit_so_far;
  for (const ledger_change& change : commit.changes) {
    commit_so_far.push_back(&shop());
    follow_change(commit_so_far, change, open, clock);
  }
  if (commit.stock_levels) check_levels(shop(), *commit.stock_levels);
  check_signals(at(start).state, shop(), events_at(present()).subspan(at(start).events));

  if (has_quotas(shop(), commit.quotas)) return;
  if (present() == start) entries_.push_back({shop(), events_.size(), movements_.size()});
  adopt_quotas(entries_.back().state, commit.quotas, clock);
}

void history::follow_change(std::span<const model::shop* const> commit_so_far, const ledger_change& change,
                            const open_attempts& open, const clock_reading& clock) {
  const auto* journalled = std::get_if<journal_change>(&change);
  const std::optional<std::string> subject = subject_named_by(change);
  history_entry entry;
  if (!subject) {
    entry.state = shop();
  } else if (journalled != nullptr && journalled->told.why == cause::expire) {
    entry.state = replay_expiry(shop(), *journalled, clock);
  } else {
    entry = find_authors(commit_so_far, change, *subject, open, clock);
  }
  if (journalled != nullptr) {
    events_.push_back(journalled->told);
    movements_.insert(movements_.end(), journalled->movements.begin(), journalled->movements.end());
  }
  entry.events = events_.size();
  entry.movements = movements_.size();
  entries_.push_back(std::move(entry));
}

}  // namespace holdfast::testing
