#include "holdfast/actors/router/queries.hpp"
#include "holdfast/actors/router/router.hpp"
#include "holdfast/domain/commands/channel_scope.hpp"

namespace holdfast {
namespace {

/// The answers come back after about this long, however many queries are waiting.
constexpr std::chrono::milliseconds query_slice{2};
constexpr std::size_t queries_per_slice_max = 256;
constexpr std::chrono::milliseconds query_check_interval{50};
constexpr std::chrono::milliseconds journal_check_interval{20};
constexpr std::chrono::seconds survey_wait{1};

}  // namespace

void router::on_query(const caller& from, tagged_command& item) {
  if (const std::size_t waiting =
          for_writer_.size() + writer_reads_.size() + queries_.size() + polls_.size() + surveys_.size();
      std::cmp_greater_equal(waiting, options().limits.queue)) {
    outbox_.add(from, refusal(problem_code::busy, "{} queries are waiting already", waiting));
  } else if (const auto* watch = std::get_if<read_activity>(&item.request)) {
    after(survey_wait, [this, serial = surveys_.start(from, *watch, time_of_day(), cluster_)] {
      surveys_.finish(serial);
      send_answers();
    });
  } else {
    for_writer_.push_back(std::move(item));
  }
}

void router::read_from_ledger(const caller& from, const tagged_command& query,
                              std::optional<position> confirmed) {
  const steady_time now = steady_now();

  waiting_query waiting{
      .from = from, .request = query.request, .wishes = query.wishes, .confirmed = confirmed};
  if (const millis* wait = wait_of(waiting.request)) waiting.poll_until = now + *wait;
  line_up(std::move(waiting), now);
}

void router::line_up(waiting_query query, steady_time now) {
  query.give_up_at = now + options().limits.patience(query.wishes.is_patient);
  queries_.push_back(std::move(query));
}

void router::run_queries() {
  watch_queries();
  if (queries_.empty() || slice_) return;
  const auto end = queries_.begin() + std::min<std::ptrdiff_t>(std::ssize(queries_), queries_per_slice_max);
  slice_ = std::make_shared<std::vector<waiting_query>>(std::move_iterator{queries_.begin()},
                                                        std::move_iterator{end});
  queries_.erase(queries_.begin(), end);
  offload(
      sides().searching,
      [slice = slice_, shared = shared_context(), &steady = clock()](ledger_reader& reader) {
        const steady_time stop_at = steady.now() + query_slice;
        std::vector<answer> answers;
        do {
          const waiting_query& query = (*slice)[answers.size()];
          answers.push_back(answer_query(reader, query.request, query.confirmed,
                                         {shared->options.priorities, shared->clock->now()}));
        } while (answers.size() < slice->size() && steady.now() < stop_at);
        return answers;
      },
      [this](fallible<std::vector<answer>> answers) {
        on_queries_answered(*std::exchange(slice_, nullptr), answers.value());
      });
}

void router::on_queries_answered(std::vector<waiting_query>& slice, std::vector<answer>& answers) {
  for (std::size_t at = 0; at < answers.size(); ++at) {
    if (std::holds_alternative<read_reconciliation>(slice[at].request)) prefer_unstored_pass(answers[at]);
    scope_to_channel(answers[at], slice[at].wishes.by.get());
    if (is_draining_ || !polls_.park(slice[at], answers[at], steady_now()))
      outbox_.add(slice[at].from, std::move(answers[at]));
  }
  watch_journal();
  queries_.insert(queries_.begin(), std::move_iterator{slice.begin() + std::ssize(answers)},
                  std::move_iterator{slice.end()});
  run_queries();
  send_answers();
}

/// Waiting costs the writer nothing: it goes by the ledger's own mark.
void router::watch_journal() {
  if (polls_.size() == 0 || std::exchange(is_watching_journal_, true)) return;
  after(journal_check_interval, [this] {
    polls_.answer_overdue(steady_now());
    send_answers();
    is_watching_journal_ = false;
    watch_journal();
    if (std::exchange(is_reading_head_, true)) return;
    offload(
        sides().searching, [](ledger_reader& reader) { return reader.confirmed_head(); },
        [this](const fallible<position>& head) {
          is_reading_head_ = false;
          if (!head) return;
          for (waiting_query& woken : polls_.wake(*head, steady_now())) {
            woken.confirmed = *head;
            line_up(std::move(woken), steady_now());
          }
          run_queries();
        });
  });
}

void router::stop_waiting() {
  polls_.answer_overdue(steady_time::max());
  surveys_.finish_all();
}

/// Stops waiting for a slow writer, and refuses the queries that have waited too long for the ledger.
void router::watch_queries() {
  if ((queries_.empty() && !slice_ && writer_reads_.size() == 0) || std::exchange(is_watching_, true)) return;
  after(query_check_interval, [this] {
    const steady_time now = steady_now();
    std::erase_if(queries_, [&](const waiting_query& each) {
      if (now < each.give_up_at) return false;
      outbox_.add(each.from, refusal(problem_code::busy, "the query did not get its turn in time"));
      return true;
    });
    for (std::size_t at = 0; slice_ && at < slice_->size(); ++at) {
      waiting_query& each = (*slice_)[at];
      if (now < each.give_up_at + options().limits.stall) continue;
      outbox_.add(std::exchange(each.from, {}),
                  refusal(problem_code::busy, "the ledger did not answer in time"));
    }
    writer_reads_.give_up(now - options().limits.wait);
    is_watching_ = false;
    run_queries();
    send_answers();
  });
}

}  // namespace holdfast
