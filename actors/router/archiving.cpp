#include "holdfast/actors/router/router.hpp"
#include "holdfast/config/subscriber_names.hpp"

namespace holdfast {
namespace {

/// One archiver sends one step at a time.
constexpr std::size_t archive_steps_max = 8;

}  // namespace

void router::on_archive_step(const caller& from, command&& step) {
  if (archive_steps_.size() == archive_steps_max)
    return outbox_.add(from, refusal(problem_code::busy, "others are archiving"));

  archive_steps_.push_back(from);
  offload(
      sides().upkeep,
      [step = std::move(step), now = time_of_day(), own = subscriber_names(options())](ledger_upkeep& books) {
        const auto* close = std::get_if<close_books>(&step);
        return close != nullptr ? books.plan_closing(close->before, now, own)
                                : archive_step{books.remove(std::get<remove_slice>(step))};
      },
      [this](fallible<archive_step> taken) {
        if (taken && taken->wanted) peers().send(peers().writer(), close_journal{*taken->wanted});
        outbox_.add(archive_steps_.front(),
                    taken ? std::move(taken->reply)
                          : answer{refusal(problem_code::busy, "cannot archive: {}", taken.error())});
        archive_steps_.pop_front();
        send_answers();
      });
}

}  // namespace holdfast
