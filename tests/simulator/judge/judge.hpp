#pragma once

#include "simulator/judge/history.hpp"

namespace holdfast::testing {

/// Holds the ledger's changes, and the callers' answers, against the model. Tell it of each as it happens.
/// `on_commit` and `on_answer` throw `broken_promise`.
class judge {
public:
  /// `now` is the true time, and must outlive this.
  explicit judge(const instant& now) : now_(now) {}

  /// The calls of one submission have the same `submission`, and rising numbers.
  void on_request(std::size_t call, std::size_t submission, const command& request,
                  const request_options& wishes);

  void on_commit(const observed_commit& commit) { past_.follow(commit, open_, clock()); }
  void on_answer(std::size_t call, const answer& reply);

  /// A node's clock has jumped. From now on, any may be wrong by that much more.
  void allow_for_clock_jump(millis jump) { (jump > millis{} ? lead_ : lag_) += std::chrono::abs(jump); }

  [[nodiscard]] clock_reading clock() const { return {now_, lead_, lag_}; }
  [[nodiscard]] const history& past() const { return past_; }
  [[nodiscard]] const model::shop& shop() const { return past_.shop(); }

private:
  struct judged_call {
    std::size_t submission = 0;
    std::optional<std::string> subject;
    std::vector<const attempt*> attempts;
    /// The moments at which its answer was right. Empty unless that tells when it was applied.
    std::vector<moment> right_at;
  };

  [[nodiscard]] std::vector<moment> check_answer(const attempt& asked, const answer& reply);
  [[nodiscard]] std::vector<moment> moments_that_fit(const attempt& asked, const answer& reply) const;
  void check_claim(const attempt& asked, const std::vector<moment>& right_at);
  void check_denial(const attempt& asked);
  void check_order_around(std::size_t call) const;

  const instant& now_;
  millis lead_{};
  millis lag_{};
  history past_;
  std::deque<attempt> attempts_;
  std::map<std::size_t, judged_call> calls_;
  open_attempts open_;
};

}  // namespace holdfast::testing
