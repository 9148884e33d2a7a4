#pragma once

#include <map>
#include <span>

#include "holdfast/publisher/redis/link.hpp"

namespace holdfast::redis {

struct request {
  /// The key that decides which server gets it.
  std::string key;
  words command;
};

[[nodiscard]] int slot_of(std::string_view key);

/// One Redis server, or a Redis Cluster. It connects when it is first used, and again after each
/// `storage_error`, which an error reply also becomes. A refusal by the user's ACL keeps the connections.
class client {
public:
  explicit client(redis_address where) : address_(std::move(where)), known_(address_.seeds) {}

  /// Pipelines the requests, and follows `MOVED` and `ASK`. The replies are in the same order.
  [[nodiscard]] std::vector<reply> run(std::span<const request> requests);
  [[nodiscard]] reply run(const request& one) { return std::move(run({&one, 1}).front()); }

  /// For what the work can do without: an error reply is returned.
  [[nodiscard]] reply try_run(const request& one);

  /// For each primary, a key that it serves: `prefix` and a number.
  [[nodiscard]] std::vector<std::string> key_on_each_primary(std::string_view prefix);

  /// Rises whenever the servers may be others than before, and so may lack what was written.
  [[nodiscard]] std::int64_t generation() const { return generation_; }

private:
  void find_servers();
  void read_slots(const endpoint& asked);
  [[nodiscard]] const endpoint& owner_of(std::string_view key) const;
  [[nodiscard]] link& link_to(const endpoint& server);
  [[nodiscard]] std::vector<reply> exchange(std::span<const request> requests);
  [[nodiscard]] reply settle(const request& sent, endpoint server, reply answered);

  redis_address address_;
  /// Where to ask for the slots: the seeds, and every server that has been heard of since.
  std::vector<endpoint> known_;
  /// By the last slot of each range. Empty while it is not connected.
  std::map<int, endpoint> owners_;
  std::map<std::string, link> links_;
  bool have_slots_moved_ = false;
  std::int64_t generation_ = 0;
};

}  // namespace holdfast::redis
