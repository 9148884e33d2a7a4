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

/// A Redis that is short of memory would otherwise evict the stream and be sent it again without pause.
constexpr millis refill_interval{30'000};

/// Takes the cursor that is expected, the new one, the stream's length, whether the stream may be new, and
/// the events. Answers the stored cursor if that is another, and 1 if the stream is lost. One that workers
/// have trimmed to nothing keeps its last id, and one that they have made again has none.
constexpr const char* append_script = R"lua(
local function is_new()
  if redis.call('XLEN', KEYS[1]) > 0 then return false end
  if redis.call('EXISTS', KEYS[1]) == 0 then return true end
  local facts = redis.call('XINFO', 'STREAM', KEYS[1])
  for at = 1, #facts, 2 do
    if facts[at] == 'last-generated-id' then return facts[at + 1] == '0-0' end
  end
end
local stored = redis.call('GET', KEYS[2]) or ''
if stored ~= ARGV[1] then return stored end
if ARGV[4] == 'no' and is_new() then return 1 end
for at = 5, #ARGV do redis.call('XADD', KEYS[1], 'MAXLEN', '~', ARGV[3], '*', 'event', ARGV[at]) end
if stored ~= ARGV[2] then redis.call('SET', KEYS[2], ARGV[2]) end)lua";

/// Empty if the user may not ask.
std::string eviction_policy_of(client& server) {
  constexpr std::string_view field = "maxmemory_policy:";
  const std::string facts = server.try_run({stream_key, {"INFO", "memory"}}).text.value_or("");
  const std::size_t line = facts.find(field);
  if (line == std::string::npos) return "";
  return facts.substr(line + field.size(), facts.find('\r', line) - line - field.size());
}

/// A cursor beside the stream changes with it in one script. So a lost reply, a second writer, or a replica
/// that was behind neither repeats an event nor skips one.
class event_stream final : public subscriber {
public:
  event_stream(const redis_address& where, std::int64_t length, sql::connection& db, position reached)
      : server_(where), length_(length), db_(db), reached_(reached) {}

  bool step() override {
    const event_page page = read_on();
    if (page.items.empty() && is_in_step_ && !probes_.is_due()) return false;

    // The cursor moves only with events, so that there is none without a stream.
    const std::string unmoved = is_starting_again_ ? "" : expected_;
    const std::string next = page.items.empty() ? unmoved : to_text(page.next);
    request append{stream_key,
                   {"EVAL", append_script, "2", stream_key, cursor_key, expected_, next,
                    std::to_string(length_), unmoved.empty() ? "yes" : "no"}};
    for (const event& change : page.items) append.command.push_back(to_cloud_event(change));
    is_in_step_ = false;
    const reply answered = server_.run(append);
    is_starting_again_ = false;
    if (answered.number == 1) {
      start_again();
    } else if (answered.text) {
      adopt(*answered.text);
    } else {
      is_in_step_ = true;
      expected_ = next;
      reached_ = page.next.entry;
      if (policy_checks_.is_due()) check_eviction_policy();
      if (reached_ >= lost_up_to_.value_or(0)) lost_up_to_.reset();
    }
    return !is_in_step_ || page.items.size() == events_per_script_max;
  }

  position reached() const override { return reached_; }

  std::optional<std::string> failure() const override {
    if (!lost_up_to_) return std::nullopt;
    return fmt::format("the stream {} was evicted or deleted, and is being filled again", stream_key);
  }

private:
  /// Nobody knows how far the workers had read, so they get all that the stream could have held.
  void start_again() {
    if (!refills_.is_due()) {
      throw storage_error{fmt::format(
          "the stream {} was evicted or deleted again; give Redis more memory, or lower stream.length",
          stream_key)};
    }
    lost_up_to_ = std::max(reached_, lost_up_to_.value_or(0));
    reached_ = std::max<position>(*lost_up_to_ - length_, 0);
    is_starting_again_ = true;
  }

  void check_eviction_policy() {
    const std::string policy = eviction_policy_of(server_);
    if (std::exchange(policy_, policy) == policy || !policy.starts_with("allkeys-")) return;
    spdlog::warn(
        "Redis has the maxmemory-policy {:?}, so it may evict the stream {} before it is read; use "
        "noeviction or a volatile one",
        policy, stream_key);
  }

  [[nodiscard]] event_page read_on() const {
    return sql::read_confirmed_events(db_, reached_, events_per_script_max);
  }

  /// An empty Redis gets what has not been delivered yet.
  void adopt(const std::string& stored) {
    const std::optional<bookmark> mark = parse_bookmark(stored);
    if (sql::journal source{db_}; mark && (mark->entry < source.marks().archived || source.has(*mark))) {
      reached_ = mark->entry;
    } else if (!stored.empty()) {
      spdlog::warn("the stream {} has events that this ledger has not; was it restored from a backup?",
                   stream_key);
    } else {
      spdlog::warn(
          "Redis has lost the stream's cursor; if the stream went too, its unread events are in /v1/events");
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

  /// Set until a lost stream has got this far again.
  std::optional<position> lost_up_to_;
  bool is_starting_again_ = false;
  pacer refills_{refill_interval};

  std::string policy_;
  pacer policy_checks_{millis{60'000}};
};

}  // namespace

std::unique_ptr<subscriber> open_event_stream(const redis_address& where, std::int64_t length,
                                              sql::connection& db, position reached) {
  return std::make_unique<event_stream>(where, length, db, reached);
}

}  // namespace holdfast::redis
