#include "simulator/judge/judge.hpp"

#include "holdfast/domain/journal/keys.hpp"
#include "simulator/judge/viewpoint.hpp"
#include "simulator/model/queues.hpp"
#include "simulator/promise.hpp"

namespace holdfast::testing {
namespace {

bool has_code(const answer& reply, problem_code code) {
  const auto* refused = std::get_if<problem>(&reply);
  return refused != nullptr && refused->code == code;
}

/// Whether the answer says that this very attempt made a change. Most successes do not tell.
std::optional<bool> says_it_changed(const command& request, const answer& reply) {
  if (std::holds_alternative<problem>(reply)) {
    const bool may_be_late_payment = is_any_of<pay>(request) && has_code(reply, problem_code::refund_due);
    const bool may_have_joined = is_any_of<reserve>(request) && has_code(reply, problem_code::waiting);
    return may_be_late_payment || may_have_joined ? std::nullopt : std::optional{false};
  }
  if (const auto* made = std::get_if<receipt>(&reply);
      made != nullptr && (made->created || is_any_of<reserve>(request)))
    return made->created;
  if (const auto* report = std::get_if<stock_report>(&reply); report != nullptr && report->counted)
    return !report->counted->is_repeated;
  return is_unrepeatable(request) ? std::optional{true} : std::nullopt;
}

/// What one count of a batch would have been answered by itself, without the stock's figures.
answer answer_to_count(const answer& reply, std::size_t index) {
  const auto* results = std::get_if<count_results>(&reply);
  if (results == nullptr) return reply;
  const auto& item = results->items.at(index);
  if (const auto* refused = std::get_if<problem>(&item)) return *refused;
  return stock_report{.counted = std::get<count_effect>(item)};
}

/// The feed of availability stops at what is known to be confirmed, and its cursor says where that was.
moment first_moment_for(const history& past, const attempt& asked, const answer& reply) {
  const auto* page = std::get_if<availability_page>(&reply);
  if (page == nullptr) return asked.sent;
  const position told = (page->next.until ? page->next.until : page->next.from).value().mark.entry;
  moment when = asked.sent;
  while (!past.events_at(when).empty() && past.events_at(when).back().mark.entry > told) --when;
  return when;
}

std::string gist_of(const answer& reply) {
  if (const auto* refused = std::get_if<problem>(&reply)) return std::string{to_text(refused->code)};
  const auto* made = std::get_if<receipt>(&reply);
  return made != nullptr ? std::string{to_text(made->hold.state)} : "a success";
}

}  // namespace

void judge::on_request(std::size_t call, std::size_t submission, const command& request,
                       const request_options& wishes) {
  judged_call& judged = calls_[call] = {submission, subject_named_by(request)};
  const auto add = [&](const command& part, bool is_in_count_batch) {
    const attempt& added =
        attempts_.emplace_back(attempt{call, part, wishes, past_.present(), now_, is_in_count_batch});
    judged.attempts.push_back(&added);
    if (const std::optional<std::string> subject = subject_named_by(part)) open_[*subject].push_back(&added);
  };
  const auto* batch = std::get_if<count_batch>(&request);
  if (batch == nullptr || batch->is_dry_run) return add(request, false);
  for (const count_stock& each : batch->counts) add(each, true);
}

void judge::on_answer(std::size_t call, const answer& reply) {
  judged_call& judged = calls_.at(call);
  for (std::size_t index = 0; index < judged.attempts.size(); ++index) {
    const attempt& asked = *judged.attempts[index];
    judged.right_at = check_answer(asked, asked.is_in_count_batch ? answer_to_count(reply, index) : reply);
  }
  // A request that names another channel than its key's is refused before it joins any queue.
  if (has_code(reply, problem_code::forbidden)) judged.right_at.clear();
  check_order_around(call);
}

std::vector<moment> judge::check_answer(const attempt& asked, const answer& reply) {
  // It promises nothing, so the attempt stays open: it may take effect at any later time.
  if (has_code(reply, problem_code::unknown_outcome)) return {};
  if (const std::optional<std::string> subject = subject_named_by(asked.request))
    std::erase(open_.at(*subject), &asked);

  std::vector<moment> right_at;
  if (!has_code(reply, problem_code::busy)) {
    right_at = moments_that_fit(asked, reply);
    promise(!right_at.empty(), "wrong answer: call {} got {}, which was right at no moment while it ran",
            asked.call, gist_of(reply));
  }
  if (const std::optional<bool> has_changed = says_it_changed(asked.request, reply))
    *has_changed ? check_claim(asked, right_at) : check_denial(asked);
  return right_at;
}

std::vector<moment> judge::moments_that_fit(const attempt& asked, const answer& reply) const {
  const model::time_span under_way = clock().since(asked.sent_at);
  std::vector<moment> found;
  for (moment when = first_moment_for(past_, asked, reply); when <= past_.present(); ++when) {
    // Between two turning points, one time is as good as another.
    const model::shop& state = past_.at(when).state;
    std::vector<instant> times = state.turning_points();
    times.push_back(under_way.earliest);
    const auto fits = [&](instant now) {
      if (!under_way.contains(now)) return false;
      if (is_right({past_, asked, when, now, state}, under_way, reply)) return true;
      for (moment later = when + 1; !key_digest_of(asked.request) && later <= past_.present(); ++later) {
        if (past_.at(later).books->archived != past_.at(later - 1).books->archived &&
            is_right({past_, asked, when, now, state, later}, under_way, reply))
          return true;
      }
      // A quota's end shows before a commit has stored it.
      const std::optional<model::shop> ended = model::after_quotas_end(state, now);
      return ended && is_right({past_, asked, when, now, *ended}, under_way, reply);
    };
    if (std::ranges::any_of(times, fits)) found.push_back(when);
  }
  return found;
}

/// The change is this attempt's, and so can be no other's.
void judge::check_claim(const attempt& asked, const std::vector<moment>& right_at) {
  const auto made = std::ranges::find_if(
      right_at, [&](moment when) { return std::ranges::count(past_.at(when).authors, &asked) > 0; });
  promise(made != right_at.end(), "twice: call {} was told of a change that was not its own", asked.call);
  past_.authors_of(*made) = {&asked};
}

/// Every change that this attempt could have made needs another author.
void judge::check_denial(const attempt& asked) {
  for (moment when = asked.sent + 1; when <= past_.present(); ++when) {
    std::vector<const attempt*>& authors = past_.authors_of(when);
    promise(std::erase(authors, &asked) == 0 || !authors.empty(),
            "denied: call {} made a change, and was told that it had not", asked.call);
  }
}

/// Commands on one subject that were submitted together are applied in their order.
void judge::check_order_around(std::size_t call) const {
  const judged_call& own = calls_.at(call);
  if (!own.subject || own.right_at.empty()) return;
  for (const auto& [number, other] : calls_) {
    if (other.submission != own.submission || other.subject != own.subject || other.right_at.empty())
      continue;
    const judged_call& first = number < call ? other : own;
    const judged_call& second = number < call ? own : other;
    promise(first.right_at.front() <= second.right_at.back(), "out of order: call {} overtook call {}",
            std::max(number, call), std::min(number, call));
  }
}

}  // namespace holdfast::testing
