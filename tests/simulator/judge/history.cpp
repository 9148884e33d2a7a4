#include "simulator/judge/history.hpp"

#include "simulator/judge/check_change.hpp"
#include "simulator/judge/check_commit.hpp"
#include "simulator/judge/check_queues.hpp"
#include "simulator/promise.hpp"

namespace holdfast::testing {
namespace {

struct authored_change {
  model::draft made;
  std::vector<const attempt*> authors;
};

authored_change find_authors(std::span<const model::shop* const> commit_so_far, const journal_change& change,
                             const std::string& subject, const open_attempts& open,
                             const clock_reading& clock) {
  authored_change found;
  std::string objection = fmt::format("unexplained: no request under way could have changed {} so", subject);
  promise(open.contains(subject), "{}", objection);
  for (const attempt* each : open.at(subject)) {
    try {
      std::optional<model::draft> made = replay_request(commit_so_far, change, *each, clock);
      if (!made) continue;
      found.made = std::move(*made);
      found.authors.push_back(each);
    } catch (const broken_promise& failure) {
      // The change may be another attempt's, so this counts only if none fits.
      objection += fmt::format("\n  if it was call {}, {}", each->call, failure.what());
    }
  }
  promise(!found.authors.empty(), "{}", objection);
  return found;
}

}  // namespace

void history::follow(const observed_commit& commit, const open_attempts& open, const clock_reading& clock) {
  const moment start = present();
  const instant now = commit.changes.empty() ? clock.now + clock.lead : commit.changes.front().told.at;
  if (std::optional<model::draft> made = replay_quota_ends(shop(), commit, now)) add(std::move(*made));

  std::vector<const model::shop*> commit_so_far;
  for (const journal_change& change : commit.changes) {
    commit_so_far.push_back(&shop());
    follow_change(commit_so_far, change, open, clock);
  }
  if (commit.stock_levels) check_levels(shop(), *commit.stock_levels);

  if (!has_quotas(shop(), commit.stock.quotas)) {
    if (present() == start) add({shop()});
    adopt_quotas(entries_.back().state, commit.stock.quotas, clock);
  }
  if (std::optional<model::draft> made = replay_leftovers(at(start).state, shop(), commit, now))
    add(std::move(*made));
  check_arrivals_told(shop(), commit);
  check_signals(at(start).state, shop(), events_at(present()).subspan(at(start).events));
}

void history::follow_change(std::span<const model::shop* const> commit_so_far, const journal_change& change,
                            const open_attempts& open, const clock_reading& clock) {
  ++causes_[change.told.why];
  if (change.is_event()) events_.push_back(change.told);
  movements_.insert(movements_.end(), change.movements.begin(), change.movements.end());
  const std::optional<std::string> subject = subject_named_by(change.told);
  if (!subject) return add({shop()});
  if (is_unasked(change.told.why)) return add(replay_unasked(shop(), change, clock));
  auto [made, authors] = find_authors(commit_so_far, change, *subject, open, clock);
  add(std::move(made), std::move(authors));
}

void history::add(model::draft made, std::vector<const attempt*> authors) {
  std::ranges::transform(paths_, made.paths, paths_.begin(), std::plus{});
  entries_.push_back({std::move(made.after), events_.size(), movements_.size(), std::move(authors)});
}

}  // namespace holdfast::testing
