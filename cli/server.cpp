#include "holdfast/cli/server.hpp"

#include <csignal>

#include "holdfast/cluster/node.hpp"
#include "holdfast/gateway/listeners.hpp"

namespace holdfast::cli {

struct server::parts {
  explicit parts(const settings& options) : entrances(options), engine(system, options) {}

  actor_config config;
  caf::actor_system system{config};
  listeners entrances;
  node engine;
};

server::server(const settings& options) : parts_(std::make_unique<parts>(options)) {
  // A log reader or a client that goes away must not end the node.
  std::signal(SIGPIPE, SIG_IGN);
  parts_->entrances.open(parts_->engine.handle());
}

server::~server() {
  parts_->entrances.close();
}

void server::reload(const settings& options) {
  // All that can fail comes before the first change.
  const std::function<void()> reload_listeners = parts_->entrances.prepare_reload(options);
  parts_->engine.renew_certificates(options.peers);
  reload_listeners();
}

endpoint server::http() const {
  return parts_->entrances.http();
}

endpoint server::resp() const {
  return parts_->entrances.resp();
}

}  // namespace holdfast::cli
