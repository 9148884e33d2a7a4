#include "holdfast/gateway/listeners.hpp"

#include <future>
#include <list>
#include <thread>

#include <boost/asio/post.hpp>
#include <prometheus/registry.h>
#include <pthread.h>
#include <spdlog/spdlog.h>

#include "holdfast/gateway/acceptor.hpp"
#include "holdfast/gateway/handle_client.hpp"
#include "holdfast/gateway/http/page_renderer.hpp"

namespace holdfast {

namespace {

credentials load_credentials(const settings& options) {
  return {keyring{options.keys}, options.callbacks,
          options.tls.is_set() ? load_tls_context(options.tls) : nullptr, options.http.host};
}

}  // namespace

struct listeners::parts {
  explicit parts(const settings& options)
      : access(load_credentials(options)),
        http_listener{options.limits, access, {metrics, "http"}},
        resp_listener{options.limits, access, {metrics, "resp"}},
        http(loop, http_listener, "HTTP", options.http, make_http_connection),
        resp(loop, resp_listener, "the Redis protocol", options.resp, make_resp_connection) {}

  credentials access;
  std::shared_ptr<prometheus::Registry> metrics = std::make_shared<prometheus::Registry>();
  listener http_listener;
  listener resp_listener;
  boost::asio::io_context loop{1};
  acceptor http;
  acceptor resp;
  http::page_renderer pages{loop};
  std::list<handle_client> clients;
  std::thread thread;
};

listeners::listeners(const settings& options) : parts_(std::make_unique<parts>(options)) {
  if ((parts_->http.is_public() || parts_->resp.is_public()) && !options.tls.is_set()) {
    spdlog::warn(
        "the listeners are open beyond loopback without TLS, so keys cross the network in the clear");
  }
}

listeners::~listeners() {
  close();
}

endpoint listeners::http() const {
  return parts_->http.bound_to();
}

endpoint listeners::resp() const {
  return parts_->resp.bound_to();
}

void listeners::open(const node_handle& node) {
  for (listener* each : {&parts_->http_listener, &parts_->resp_listener})
    each->node = &parts_->clients.emplace_back(parts_->loop, node, each->meters);
  parts_->http_listener.pages = &parts_->pages;
  parts_->http.start();
  parts_->resp.start();
  parts_->thread = std::thread{[this] { parts_->loop.run(); }};
  pthread_setname_np(parts_->thread.native_handle(), "holdfast-listeners");
}

std::function<void()> listeners::prepare_reload(const settings& options) {
  // A file that is still being written must not open the listeners to all.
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

void listeners::close() {
  if (!parts_->thread.joinable()) return;
  boost::asio::post(parts_->loop, [this] {
    parts_->http.stop();
    parts_->resp.stop();
  });
  parts_->thread.join();
  parts_->clients.clear();
}

}  // namespace holdfast
