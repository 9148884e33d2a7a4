#pragma once

#include <deque>
#include <span>

#include "simulator/judge/closed_books.hpp"

namespace holdfast::testing {

/// The shop after one change.
struct history_entry {
  model::shop state;
  /// How many of the ledger's events and movements there were.
  std::size_t events = 0;
  std::size_t movements = 0;
  /// The attempts that could have made the change. There are none for one that nobody asked for.
  std::vector<const attempt*> authors;
  std::shared_ptr<const closed_books> books = std::make_shared<const closed_books>();
};

/// The attempts that may yet change something, by their subject.
using open_attempts = std::map<std::string, std::vector<const attempt*>>;

/// The model's shop after each of the ledger's changes.
class history {
public:
  /// Makes each change again in the model, as one of the `open` attempts would have. Throws `broken_promise`
  /// if none of them leads to what the ledger has.
  void follow(const observed_commit& commit, const open_attempts& open, const clock_reading& clock);

  [[nodiscard]] moment present() const { return entries_.size() - 1; }
  [[nodiscard]] const model::shop& shop() const { return entries_.back().state; }
  [[nodiscard]] const history_entry& at(moment when) const { return entries_.at(when); }
  [[nodiscard]] std::vector<const attempt*>& authors_of(moment when) { return entries_.at(when).authors; }

  [[nodiscard]] std::span<const event> events_at(moment when) const {
    return std::span{events_}.first(at(when).events);
  }

  [[nodiscard]] std::span<const movement> movements_at(moment when) const {
    return std::span{movements_}.first(at(when).movements);
  }

  /// How many changes had each cause, and took each path.
  [[nodiscard]] const std::map<cause, std::int64_t>& causes() const { return causes_; }
  [[nodiscard]] const model::path_counts& paths() const { return paths_; }

private:
  void follow_archive(const observed_commit& commit);
  void follow_change(std::span<const model::shop* const> commit_so_far, const journal_change& change,
                     const open_attempts& open, const clock_reading& clock);
  void add(model::draft made, std::vector<const attempt*> authors = {});

  std::deque<history_entry> entries_{1};
  std::vector<event> events_;
  std::vector<movement> movements_;
  std::map<cause, std::int64_t> causes_;
  model::path_counts paths_{};
};

}  // namespace holdfast::testing
