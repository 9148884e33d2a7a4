#include "holdfast/gateway/doors.hpp"

#include <optional>
#include <thread>

#include <boost/asio/post.hpp>
#include <pthread.h>

#include "holdfast/gateway/handle_client.hpp"
#include "holdfast/gateway/listener.hpp"

namespace holdfast {

struct doors::parts {
  explicit parts(const settings& options)
      : http_door{options.limits},
        resp_door{options.limits},
        http(loop, http_door, "HTTP", options.http, make_http_connection),
        resp(loop, resp_door, "the Redis protocol", options.resp, make_resp_connection) {}

  door http_door;
  door resp_door;
  boost::asio::io_context loop{1};
  listener http;
  listener resp;
  std::optional<handle_client> client;
  std::thread thread;
};

doors::doors(const settings& options) : parts_(std::make_unique<parts>(options)) {}

doors::~doors() {
  close();
}

endpoint doors::http() const {
  return parts_->http.bound_to();
}

endpoint doors::resp() const {
  return parts_->resp.bound_to();
}

void doors::open(const node_handle& node) {
  parts_->http_door.node = parts_->resp_door.node = &parts_->client.emplace(parts_->loop, node);
  parts_->http.start();
  parts_->resp.start();
  parts_->thread = std::thread{[this] { parts_->loop.run(); }};
  pthread_setname_np(parts_->thread.native_handle(), "holdfast-doors");
}

void doors::close() {
  if (!parts_->thread.joinable()) return;
  boost::asio::post(parts_->loop, [this] {
    parts_->http.stop();
    parts_->resp.stop();
  });
  parts_->thread.join();
  parts_->client.reset();
}

}  // namespace holdfast
