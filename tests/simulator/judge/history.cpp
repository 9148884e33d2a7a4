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
                             const std::string& subject, const open_attempts& open, const closed_books& books,
                             const clock_reading& clock) {
  authored_change found;
  std::string objection = fmt::format("unexplained: no request under way could have changed {} so", subject);
  promise(open.contains(subject), "{}", objection);
  for (const attempt* each : open.at(subject)) {
    try {
      std::optional<model::draft> made = replay_request(commit_so_far, change, *each, books, clock);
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
  follow_archive(commit);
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

/// A commit's changes are judged by the closing that it stores.
void history::follow_archive(const observed_commit& commit) {
  const closed_books& known = *entries_.back().books;
  if (commit.closed == known.closed && commit.archived == known.archived) return;
  promise(commit.closed.before >= known.closed.before && commit.archived >= known.archived &&
              commit.archived <= commit.closed.until,
          "archived too soon: the archive is at {}, and the closing at {}", commit.archived,
          commit.closed.until);
  model::draft made{shop()};
  made.note_if(commit.archived > known.archived, model::path::archived);
  std::set<std::string> ended = subjects_ended_by(commit.closed, events_, movements_);
  add(std::move(made));
  entries_.back().books =
      std::make_shared<const closed_books>(closed_books{commit.closed, commit.archived, std::move(ended)});
}

void history::follow_change(std::span<const model::shop* const> commit_so_far, const journal_change& change,
                            const open_attempts& open, const clock_reading& clock) {
  ++causes_[change.told.why];
  if (change.is_event()) events_.push_back(change.told);
  movements_.insert(movements_.end(), change.movements.begin(), change.movements.end());
  const std::optional<std::string> subject = subject_named_by(change.told);
  if (!subject) return add({shop()});
  if (is_unasked(change.told.why)) return add(replay_unasked(shop(), change, clock));
  auto [made, authors] = find_authors(commit_so_far, change, *subject, open, *entries_.back().books, clock);
  add(std::move(made), std::move(authors));
}

void history::add(model::draft made, std::vector<const attempt*> authors) {
  std::ranges::transform(paths_, made.paths, paths_.begin(), std::plus{});
  entries_.push_back(
      {std::move(made.after), events_.size(), movements_.size(), std::move(authors), entries_.back().books});
}

}  // namespace holdfast::testing
