#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "holdfast/actors/steady_time.hpp"
#include "holdfast/messages/writer_messages.hpp"

namespace holdfast {

struct queued_batch {
  entry_batch batch;
  steady_time since;
  /// Whether its counts know what has moved since their time.
  bool has_settled_counts = false;
};

/// The entries that wait at the writer: for the next commit, for a load, or for a walk through the journal.
/// Those that are parked keep no other waiting.
class entry_queue {
public:
  void push(queued_batch last) { ready_.push_back(std::move(last)); }
  [[nodiscard]] std::optional<queued_batch> pop();
  [[nodiscard]] bool has_ready() const { return !ready_.empty() || !settled_.empty(); }
  [[nodiscard]] bool is_empty() const { return !has_ready() && unloaded_.empty(); }

  void park_until_loaded(queued_batch parked) { unloaded_.push_back(std::move(parked)); }
  void on_loaded();

  /// Parks counts that must allow for goods which moved before this commit. Returns a number for `on_walked`.
  [[nodiscard]] std::uint64_t park_counts(queued_batch parked);
  /// Lets the parked counts allow for a commit too.
  void on_posted(const working_set& open);
  /// `moved` is what each count must allow for up to its parking.
  void on_walked(std::uint64_t walk, const std::vector<units>& moved);
  [[nodiscard]] std::optional<entry_batch> cancel_walk(std::uint64_t walk);

  /// Takes out the batches that wait for a commit or a load, and have done so since `cutoff` or longer.
  [[nodiscard]] std::vector<entry_batch> take_overdue(steady_time cutoff);
  /// Takes out every batch of a term.
  [[nodiscard]] std::vector<entry_batch> take_term(term_token term);

private:
  std::deque<queued_batch> ready_;
  std::deque<queued_batch> unloaded_;
  std::map<std::uint64_t, queued_batch> walking_;
  std::deque<queued_batch> settled_;
  std::uint64_t last_walk_ = 0;
};

}  // namespace holdfast
