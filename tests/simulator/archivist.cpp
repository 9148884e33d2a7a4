#include "simulator/archivist.hpp"

#include "holdfast/domain/journal/digest.hpp"
#include "simulator/promise.hpp"

namespace holdfast::testing {
namespace {

constexpr millis step_patience{700};
constexpr int steps_to_the_end_max = 100;

}  // namespace

void archivist::start() {
  is_working_ = true;
  all_.time.after(all_.time.up_to(all_.time.one_in(4) ? 400ms : 60ms), [this] { work(); });
}

void archivist::work() {
  if (!is_working_) return;
  start();
  if (last_call_ != nullptr && !last_call_->reply && all_.time.now < last_call_->sent_at + step_patience)
    return;
  if (last_call_ != nullptr && last_call_->reply) take(*last_call_->reply);
  const std::vector<machine*> running = all_.running();
  last_call_ = running.empty() ? nullptr : &all_.send(*all_.time.any_of(running), next_step());
}

void archivist::take(const answer& reply) {
  if (const auto* state = std::get_if<archive_state>(&reply)) state_ = *state;
  const auto* slice = std::get_if<journal_slice>(&reply);
  if (slice != nullptr && !slice->entries.empty()) {
    copies_.push_back(*slice);
  } else if (slice != nullptr || std::holds_alternative<problem>(reply)) {
    // What it was told may have been undone.
    state_ = {};
  }
}

command archivist::next_step() {
  if (!state_.is_complete) {
    const auto copy = std::ranges::upper_bound(copies_, state_.archived, {}, &journal_slice::last);
    if (copy != copies_.end()) return remove_slice{copy->last, checksum_of(copy->entries)};
    if (state_.archived == state_.closed.until) return remove_slice{state_.archived};
    return read_slice{state_.archived};
  }
  if (is_working_ && all_.time.one_in(3)) return close_books{all_.time.now - all_.time.up_to(1'500ms)};
  return is_working_ && all_.time.one_in(4) ? command{list_balances{}} : read_archive{};
}

void archivist::finish() {
  if (!std::exchange(is_working_, false)) return;
  take(all_.insist(read_archive{}));
  for (int steps = 0; !state_.is_complete; ++steps) {
    promise(steps < steps_to_the_end_max, "stuck: the archive has no end");
    const answer& reply = all_.insist(next_step());
    promise(!std::holds_alternative<problem>(reply),
            "stuck: with no fault left, a step of the archive is refused");
    take(reply);
  }
}

}  // namespace holdfast::testing
