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
#include "holdfast/gateway/http/request_log.hpp"

namespace holdfast {

namespace {

constexpr std::string_view http_protocol = "HTTP";
constexpr std::string_view resp_protocol = "the Redis protocol";

void refuse_unreachable_node(const settings& options) {
  if (options.http.is_off() && options.resp.is_off() && !options.cluster) {
    throw std::runtime_error{
        "http and resp are both off, and there is no cluster, so nothing could call the node"};
  }
}

void warn_of_clear_keys(bool is_public, const settings& options) {
  if (!is_public || options.tls.is_set()) return;
  spdlog::warn("the listeners are open beyond loopback without TLS, so keys cross the network in the clear");
}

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
        http(loop, http_listener, http_protocol, options.http, make_http_connection),
        resp(loop, resp_listener, resp_protocol, options.resp, make_resp_connection),
        requests(options.limits.slow) {}

  credentials access;
  std::shared_ptr<prometheus::Registry> metrics = std::make_shared<prometheus::Registry>();
  listener http_listener;
  listener resp_listener;
  boost::asio::io_context loop{1};
  acceptor http;
  acceptor resp;
  http::page_renderer pages{loop};
  http::request_log requests;
  std::list<handle_client> clients;
  std::thread thread;
};

listeners::listeners(const settings& options) : parts_(std::make_unique<parts>(options)) {
  refuse_unreachable_node(options);
  warn_of_clear_keys(parts_->http.is_public() || parts_->resp.is_public(), options);
}

void listeners::check(const settings& options) {
  refuse_unreachable_node(options);
  const credentials access = load_credentials(options);
  const auto is_public = [&](std::string_view protocol, const endpoint& where) {
    return !where.is_off() && !address_to_listen_on(protocol, where, access.keys).address().is_loopback();
  };
  const bool is_http_public = is_public(http_protocol, options.http);
  const bool is_resp_public = is_public(resp_protocol, options.resp);
  warn_of_clear_keys(is_http_public || is_resp_public, options);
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
  parts_->http_listener.requests = &parts_->requests;
  parts_->http.start();
  parts_->resp.start();
  parts_->thread = std::thread{[this] { parts_->loop.run(); }};
  pthread_setname_np(parts_->thread.native_handle(), "holdfast-listen");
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
