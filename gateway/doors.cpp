#include "holdfast/gateway/doors.hpp"

#include <future>
#include <list>
#include <thread>

#include <boost/asio/post.hpp>
#include <prometheus/registry.h>
#include <pthread.h>
#include <spdlog/spdlog.h>

#include "holdfast/gateway/handle_client.hpp"
#include "holdfast/gateway/listener.hpp"

namespace holdfast {

namespace {

credentials load_credentials(const settings& options) {
  return {keyring{options.keys}, options.callbacks,
          options.tls.is_set() ? load_tls_context(options.tls) : nullptr, options.http.host};
}

}  // namespace

struct doors::parts {
  explicit parts(const settings& options)
      : access(load_credentials(options)),
        http_door{options.limits, access, {metrics, "http"}},
        resp_door{options.limits, access, {metrics, "resp"}},
        http(loop, http_door, "HTTP", options.http, make_http_connection),
        resp(loop, resp_door, "the Redis protocol", options.resp, make_resp_connection) {}

  credentials access;
  std::shared_ptr<prometheus::Registry> metrics = std::make_shared<prometheus::Registry>();
  door http_door;
  door resp_door;
  boost::asio::io_context loop{1};
  listener http;
  listener resp;
  std::list<handle_client> clients;
  std::thread thread;
};

doors::doors(const settings& options) : parts_(std::make_unique<parts>(options)) {
  if ((parts_->http.is_public() || parts_->resp.is_public()) && !options.tls.is_set())
    spdlog::warn("the doors are open beyond loopback without TLS, so keys cross the network in the clear");
}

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
  for (door* each : {&parts_->http_door, &parts_->resp_door})
    each->node = &parts_->clients.emplace_back(parts_->loop, node, each->meters);
  parts_->http.start();
  parts_->resp.start();
  parts_->thread = std::thread{[this] { parts_->loop.run(); }};
  pthread_setname_np(parts_->thread.native_handle(), "holdfast-doors");
}

std::function<void()> doors::prepare_reload(const settings& options) {
  // A file that is still being written must not open the doors to all.
  if (options.keys.empty() && !parts_->access.keys.is_empty())
    throw std::runtime_error{"removing the last key needs a restart"};
  if (options.tls.is_set() != (parts_->access.tls != nullptr))
    throw std::runtime_error{"turning TLS on or off needs a restart"};
  return [this, renewed = load_credentials(options)] {
    auto replaced = std::make_shared<std::promise<void>>();
    const std::future<void> done = replaced->get_future();
    boost::asio::post(parts_->loop, [this, replaced, renewed] {
      parts_->access = renewed;
      replaced->set_value();
    });
    done.wait();
  };
}

void doors::close() {
  if (!parts_->thread.joinable()) return;
  boost::asio::post(parts_->loop, [this] {
    parts_->http.stop();
    parts_->resp.stop();
  });
  parts_->thread.join();
  parts_->clients.clear();
}

}  // namespace holdfast
