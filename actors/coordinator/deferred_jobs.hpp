#pragma once

#include "holdfast/actors/coordinator/job_queue.hpp"

namespace holdfast {

/// The jobs that wait for overdue holds to give back their units.
///
/// After a takeover, a buyer would be told `sold_out` of units that are about to be free, so buyers wait a
/// little for the backlog. `refund_due` cannot be taken back at all, so the writer sends a late payment back
/// for as long as any node has such a hold. It does the same to a buyer while it serves a long wait-list.
class deferred_jobs {
public:
  explicit deferred_jobs(job_table& jobs) : jobs_(jobs) {}

  void start_term(instant time_of_day, steady_time now) {
    term_began_ = time_of_day;
    caught_up_by_ = now + catch_up_max;
  }

  /// Whether holds that fell due before the term began are still being expired.
  [[nodiscard]] bool is_catching_up(instant earliest_due, steady_time now) const {
    return earliest_due <= term_began_ && now < caught_up_by_;
  }

  void add(job& taker) {
    taker.at = stage::deferred;
    (taker.work->outcome == verdict::too_early ? sent_back_ : buyers_).push(taker);
  }

  [[nodiscard]] job* next_buyer() { return next_in(buyers_); }
  [[nodiscard]] job* next_sent_back() { return next_in(sent_back_); }

  void prune() {
    buyers_.prune(jobs_);
    sent_back_.prune(jobs_);
  }

private:
  /// A backlog that takes longer than this to expire is no reason to sell nothing.
  static constexpr millis catch_up_max{2'000};

  /// A job whose own hold fell due meanwhile has gone on by itself.
  job* next_in(job_queue& queue) {
    job* next = queue.pop(jobs_);
    while (next != nullptr && next->at != stage::deferred) next = queue.pop(jobs_);
    return next;
  }

  job_table& jobs_;
  instant term_began_;
  steady_time caught_up_by_;

  job_queue buyers_;
  job_queue sent_back_;
};

}  // namespace holdfast
