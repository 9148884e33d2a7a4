#include "holdfast/publisher/redis/event_stream.hpp"

#include <spdlog/spdlog.h>

#include "holdfast/formats/cursors.hpp"
#include "holdfast/formats/json.hpp"
#include "holdfast/persistence/sql/event_reader.hpp"
#include "holdfast/publisher/redis/client.hpp"

namespace holdfast::redis {
namespace {

constexpr const char* stream_key = "holdfast:events";

/// The braces put it in the stream's slot.
constexpr const char* cursor_key = "{holdfast:events}:cursor";

/// A script keeps Redis from its other clients.
constexpr std::size_t events_per_script_max = 256;

/// Takes the cursor that is expected, the new one, the stream's length, and the events.
constexpr const char* append_script = R"lua(
local stored = redis.call('GET', KEYS[2]) or ''
if stored ~= ARGV[1] then return stored end
for at = 4, #ARGV do redis.call('XADD', KEYS[1], 'MAXLEN', '~', ARGV[3], '*', 'event', ARGV[at]) end
if stored ~= ARGV[2] then redis.call('SET', KEYS[2], ARGV[2]) end)lua";

/// A cursor beside the stream changes with it in one script. So a lost reply, a second writer, or a replica
/// that was behind neither repeats an event nor skips one.
class event_stream final : public subscriber {
public:
  event_stream(const redis_address& where, std::int64_t length, sql::connection& db, position reached)
      : server_(where), length_(length), db_(db), reached_(reached) {}

  bool step() override {
    const event_page page = read_on();
    if (page.items.empty() && is_in_step_ && !probes_.is_due()) return false;

    const std::string next = to_text(page.next);
    request append{
        stream_key,
        {"EVAL", append_script, "2", stream_key, cursor_key, expected_, next, std::to_string(length_)}};
    for (const event& change : page.items) append.command.push_back(to_cloud_event(change));
    is_in_step_ = false;
    if (const std::optional<std::string> stored = server_.run(append).text) {
      adopt(*stored);
      return true;
    }
    is_in_step_ = true;
    expected_ = next;
    reached_ = page.next.entry;
    return page.items.size() == events_per_script_max;
  }

  position reached() const override { return reached_; }

private:
  [[nodiscard]] event_page read_on() const {
    return sql::read_confirmed_events(db_, reached_, events_per_script_max);
  }

  /// An empty Redis gets what has not been delivered yet.
  void adopt(const std::string& stored) {
    const std::optional<bookmark> mark = parse_bookmark(stored);
    if (mark && sql::journal{db_}.has(*mark)) {
      reached_ = mark->entry;
    } else if (!stored.empty()) {
      spdlog::warn("the stream {} has events that this ledger has not; was it restored from a backup?",
                   stream_key);
    }
    expected_ = stored;
  }

  client server_;
  std::int64_t length_;
  sql::connection& db_;
  position reached_;
  std::string expected_;
  bool is_in_step_ = false;
  pacer probes_{millis{500}};
};

}  // namespace

std::unique_ptr<subscriber> open_event_stream(const redis_address& where, std::int64_t length,
                                              sql::connection& db, position reached) {
  return std::make_unique<event_stream>(where, length, db, reached);
}

}  // namespace holdfast::redis
