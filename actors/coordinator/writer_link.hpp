#pragma once

#include <map>
#include <optional>
#include <span>

#include "holdfast/actors/coordinator/job.hpp"
#include "holdfast/messages/links.hpp"

namespace holdfast {

/// A coordinator's term at the writer, and the batches that it has sent in it. They stream without waiting
/// for each other. None is ever sent twice: if an answer may be lost, the term is given up.
class writer_link {
public:
  explicit writer_link(links& peers) : peers_(peers) {}

  /// Absent while the partitions are being claimed.
  [[nodiscard]] const std::optional<partitions_claimed>& term() const { return term_; }
  /// The node that was last asked for a term.
  [[nodiscard]] node_number writer() const { return writer_; }

  void hear_of_plan(std::int64_t plan) { plan_heard_of_ = std::max(plan_heard_of_, plan); }

  /// Whether the term, or the claim that is under way, is of another plan than the newest.
  [[nodiscard]] bool is_behind_plan() const;

  /// Ends the term, and any claim.
  void give_up();
  /// Returns false if the writer cannot be reached.
  [[nodiscard]] bool claim();
  [[nodiscard]] bool is_awaiting(std::uint64_t serial) const { return claim_serial_ == serial; }
  void start_term(const partitions_claimed& claimed);

  /// Moves the jobs' entries to the writer. No hold that is already committed is open and due before
  /// `swept_until`.
  void send(std::span<job* const> jobs, instant swept_until, steady_time now);
  void on_returned(job& sent, indirect<batch_entry> work);

  [[nodiscard]] std::uint64_t batches_sent() const { return batches_sent_; }
  [[nodiscard]] std::int64_t weight_sent() const { return weight_sent_; }
  [[nodiscard]] bool is_idle() const { return unanswered_.empty(); }
  [[nodiscard]] steady_time sent_at(const job& sent) const { return unanswered_.at(sent.batch).sent_at; }
  [[nodiscard]] bool has_waited(millis duration, steady_time now) const {
    return !is_idle() && now - unanswered_.begin()->second.sent_at >= duration;
  }

private:
  struct unanswered_batch {
    std::size_t jobs = 0;
    steady_time sent_at;
    /// The earliest that its entries would set.
    instant deadline = instant::max();
  };

  links& peers_;
  std::optional<partitions_claimed> term_;
  node_number writer_ = node_number::none;
  std::uint64_t claim_serial_ = 0;
  std::int64_t plan_heard_of_ = 0;
  /// The plan that this node followed when it last claimed.
  std::int64_t plan_at_claim_ = 0;
  std::uint64_t batches_sent_ = 0;
  std::int64_t weight_sent_ = 0;
  std::map<std::uint64_t, unanswered_batch> unanswered_;
};

}  // namespace holdfast
