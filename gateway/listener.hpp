#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <unordered_set>

#include "holdfast/gateway/credentials.hpp"
#include "holdfast/gateway/listener_meters.hpp"
#include "holdfast/gateway/node_client.hpp"

namespace holdfast {

class connection;

namespace http {
class page_renderer;
class request_log;
}  // namespace http

/// What the connections of one listener share.
struct listener {
  limit_settings limits;
  const credentials& access;
  listener_meters meters;
  node_client* node = nullptr;
  http::page_renderer* pages = nullptr;
  http::request_log* requests = nullptr;
  std::unordered_set<connection*> connections;

  /// Requests that are being read, and answers that are not yet written.
  std::size_t buffered_bytes = 0;

  /// The weight of the commands that the node has yet to answer, and the connections that wait for less.
  std::int64_t pipelined_weight = 0;
  std::deque<std::function<void()>> waiting_for_room;

  bool is_stopping = false;
};

}  // namespace holdfast
