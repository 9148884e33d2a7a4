#include "holdfast/actors/coordinator/record_finder.hpp"

namespace holdfast {
namespace {

constexpr std::size_t keys_per_look_up_max = 1'024;

/// A step is a small request, but the reservation that it brings into memory may be large.
constexpr std::int64_t loaded_weight_max = 16'384;

}  // namespace

void record_finder::start_term(key_summary keys, std::size_t open_order_bytes) {
  keys_ = known_keys{std::move(keys)};
  open_ = open_orders{open_order_bytes};
}

bool record_finder::find(job& starting) {
  // A new reservation's key is nearly always new, and a step's is nearly always open.
  const bool is_likely_new = std::holds_alternative<reserve>(starting.request);
  if (is_likely_new && !keys_.may_contain(starting.key)) return true;
  if (jobs_.loaded_weight() < loaded_weight_max) {
    if (std::optional<stored_record> kept = open_.find(starting.key);
        kept && is_stored_under(kept->subject, key_of(starting.request))) {
      jobs_.load(starting, std::move(*kept));
      return true;
    }
  }
  if (!is_likely_new && !keys_.may_contain(starting.key)) return true;
  waiting_.push(starting);
  return false;
}

std::optional<record_finder::look_up> record_finder::begin_look_up() {
  if (is_looking_up_ || jobs_.loaded_weight() >= loaded_weight_max) return std::nullopt;
  look_up next;
  while (next.jobs.size() < keys_per_look_up_max) {
    const job* asking = waiting_.pop(jobs_);
    if (asking == nullptr) break;
    next.jobs.push_back(asking->id);
    next.keys.push_back(key_of(asking->request));
  }
  is_looking_up_ = !next.jobs.empty();
  return is_looking_up_ ? std::optional{std::move(next)} : std::nullopt;
}

void record_finder::end_look_up(const std::vector<job_id>& asked, std::vector<stored_record>& found) {
  is_looking_up_ = false;
  for (std::size_t at = asked.size(); at-- > 0;) {
    job* asking = jobs_.find(asked[at]);
    if (asking == nullptr) continue;
    if (at >= found.size()) {
      waiting_.push_front(*asking);
      continue;
    }
    open_.update(asking->key, found[at].subject, found[at].entry);
    jobs_.load(*asking, std::move(found[at]));
  }
}

void record_finder::on_stored(const job& posted) {
  if (posted.stored_before == 0) keys_.add(posted.key, posted.work->stored_at);
  open_.update(posted.key, posted.work->subject, posted.work->stored_at, posted.stored_before == 0);
}

}  // namespace holdfast
