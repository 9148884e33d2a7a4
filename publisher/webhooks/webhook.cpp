#include "holdfast/publisher/webhooks/webhook.hpp"

#include <algorithm>
#include <list>
#include <random>

#include "holdfast/formats/cursors.hpp"
#include "holdfast/formats/json.hpp"
#include "holdfast/persistence/sql/event_reader.hpp"
#include "holdfast/publisher/webhooks/signed_post.hpp"

namespace holdfast {
namespace {

constexpr millis first_back_off{100};
constexpr millis back_off_max{10'000};

/// With this many waiting for a slot, no more are read.
constexpr std::size_t waiting_messages_max = 256;

/// Several messages are under way at once, but never two on one subject. One that fails keeps its slot while
/// it backs off. So a dead receiver gets a few tries at a time, and one event that it rejects holds up only
/// its own subject.
class webhook final : public subscriber {
public:
  webhook(webhook_settings hook, sql::connection& db, position reached)
      : hook_(std::move(hook)), db_(db), read_to_(reached) {
    if (!transfers_) throw std::bad_alloc{};
  }

  bool step() override {
    const bool has_read = waiting_.size() < waiting_messages_max && reads_.is_due() && read_on();
    fill_slots();
    if (!start_tries()) return has_read;
    int running = 0;
    curl_multi_perform(transfers_.get(), &running);
    if (!end_tries() && !has_read)
      curl_multi_poll(transfers_.get(), nullptr, 0, subscriber_poll_interval.count(), nullptr);
    return true;
  }

  position reached() const override {
    position first = waiting_.empty() ? read_to_ + 1 : waiting_.front().entry;
    for (const message& each : in_flight_) first = std::min(first, each.entry);
    return first - 1;
  }

  std::optional<std::string> failure() const override {
    const auto failing =
        std::ranges::find_if(in_flight_, [](const message& each) { return each.failure.has_value(); });
    return failing != in_flight_.end() ? failing->failure : std::nullopt;
  }

private:
  using clock = std::chrono::steady_clock;

  struct message {
    position entry = 0;
    std::string subject;
    std::string id;
    std::string body;
    millis back_off = first_back_off;
    clock::time_point next_try;
    std::optional<std::string> failure;
    std::unique_ptr<signed_post> current_try;
  };

  /// Returns whether there may be more.
  bool read_on() {
    const event_page page = sql::read_confirmed_events(db_, read_to_, page_size_max);
    for (const event& change : page.items) {
      const auto is_match = [type = type_of(change)](const std::string& pattern) {
        return is_type_match(pattern, type);
      };
      if (std::ranges::any_of(hook_.types, is_match)) {
        waiting_.push_back(
            {change.mark.entry, subject_of(change), to_text(change.mark), to_cloud_event(change)});
      }
    }
    read_to_ = page.next.entry;
    if (page.items.size() == page_size_max) reads_.make_due();
    return page.items.size() == page_size_max;
  }

  void fill_slots() {
    for (auto next = waiting_.begin(); next != waiting_.end() && std::ssize(in_flight_) < hook_.parallel;) {
      const auto candidate = next++;
      if (std::ranges::count(in_flight_, candidate->subject, &message::subject) == 0)
        in_flight_.splice(in_flight_.end(), waiting_, candidate);
    }
  }

  /// Returns whether any is under way.
  bool start_tries() {
    bool is_any_under_way = false;
    for (message& each : in_flight_) {
      if (!each.current_try && clock::now() >= each.next_try)
        each.current_try = std::make_unique<signed_post>(transfers_.get(), hook_, each.id, each.body);
      is_any_under_way = is_any_under_way || each.current_try;
    }
    return is_any_under_way;
  }

  /// Returns whether any has ended.
  bool end_tries() {
    bool has_any_ended = false;
    for (int left = 0; const CURLMsg* news = curl_multi_info_read(transfers_.get(), &left);
         has_any_ended = true) {
      const auto ended = std::ranges::find_if(in_flight_, [&](const message& each) {
        return each.current_try && each.current_try->is(news->easy_handle);
      });
      ended->failure = ended->current_try->failure(news->data.result);
      ended->failure ? back_off(*ended) : void(in_flight_.erase(ended));
    }
    return has_any_ended;
  }

  void back_off(message& failed) {
    const millis jittered{
        std::uniform_int_distribution{failed.back_off.count() / 2, failed.back_off.count()}(random_)};
    failed.next_try = clock::now() + std::max(jittered, failed.current_try->wait_asked());
    failed.back_off = std::min(2 * failed.back_off, back_off_max);
    failed.current_try.reset();
  }

  webhook_settings hook_;
  sql::connection& db_;
  position read_to_;
  pacer reads_{subscriber_poll_interval};
  std::minstd_rand random_{std::random_device{}()};
  std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)> transfers_{curl_multi_init(), curl_multi_cleanup};
  /// In the journal's order.
  std::list<message> waiting_;
  std::list<message> in_flight_;
};

}  // namespace

std::unique_ptr<subscriber> open_webhook(const webhook_settings& hook, sql::connection& db,
                                         position reached) {
  return std::make_unique<webhook>(hook, db, reached);
}

}  // namespace holdfast
