#include "holdfast/cluster/net/broker_wire.hpp"

#include <map>

#include <boost/endian/buffers.hpp>
#include <caf/all.hpp>
#include <caf/io/all.hpp>
#include <spdlog/spdlog.h>
#include <sys/socket.h>

#include "holdfast/cluster/wire_format.hpp"

namespace holdfast::net {

class link_broker;

/// Runs on the broker's thread.
struct errand {
  std::function<void(link_broker&)> run;
};

}  // namespace holdfast::net

CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::net::errand)

namespace holdfast::net {

class link_broker : public caf::io::broker {
public:
  explicit link_broker(caf::actor_config& config) : broker(config) {}

  caf::behavior make_behavior() override {
    return {
        [this](const errand& next) { next.run(*this); },
        [this](const caf::io::new_data_msg& arrived) { on_bytes(peer_at(arrived.handle), arrived.buf); },
        [this](const caf::io::connection_closed_msg& ended) {
          hang_up(peer_at(ended.handle));
          quit_if_done();
        },
    };
  }

  void adopt(node_number peer, int socket) {
    hang_up(peer);
    const caf::io::connection_handle handle = add_scribe(socket);
    configure_read(handle, caf::io::receive_policy::at_most(read_bytes_max));
    links_[peer] = {handle, socket};
    events->on_linked(peer);
  }

  void carry(node_number peer, const std::string& frame) {
    const auto found = links_.find(peer);
    if (found == links_.end()) return;
    const caf::io::connection_handle handle = found->second.handle;
    if (wr_buf(handle).size() + frame.size() > backlog_bytes_max) {
      spdlog::warn("node #{} is too far behind; ending the link", fmt::underlying(peer));
      return hang_up(peer);
    }
    const frame_length length{static_cast<std::uint32_t>(frame.size())};
    write(handle, sizeof length, &length);
    write(handle, frame.size(), frame.data());
    flush(handle);
  }

  void hang_up(node_number peer) {
    const auto ended = links_.extract(peer);
    if (!ended) return;
    // CAF then sees the end of the stream, and closes the socket. Its own `close` waits for the last write,
    // which for a frozen peer is never, and leaks a socket that was added in the same turn of its loop.
    if (valid(ended.mapped().handle)) ::shutdown(ended.mapped().socket, SHUT_RDWR);
    events->on_unlinked(peer);
  }

  void stop() {
    while (!links_.empty()) hang_up(links_.begin()->first);
    is_stopping_ = true;
    quit_if_done();
  }

  wire::listener* events = nullptr;

private:
  using frame_length = boost::endian::big_uint32_buf_t;

  static constexpr std::size_t read_bytes_max = 16'384;
  static constexpr std::size_t backlog_bytes_max = std::size_t{128} << 20;

  struct peer_link {
    caf::io::connection_handle handle;
    int socket = -1;
    /// The start of a frame.
    std::string unread;
  };

  [[nodiscard]] node_number peer_at(caf::io::connection_handle handle) const {
    const auto found =
        std::ranges::find_if(links_, [&](const auto& entry) { return entry.second.handle == handle; });
    return found != links_.end() ? found->first : node_number::none;
  }

  void quit_if_done() {
    if (is_stopping_ && connections().empty()) quit();
  }

  void on_bytes(node_number peer, const std::vector<char>& bytes) {
    if (peer == node_number::none) return;
    std::string& unread = links_.at(peer).unread;
    std::string_view rest = unread.append(bytes.data(), bytes.size());
    for (frame_length length{}; rest.size() >= sizeof length;) {
      std::memcpy(length.data(), rest.data(), sizeof length);
      if (length.value() > backlog_bytes_max) return hang_up(peer);
      if (rest.size() - sizeof length < length.value()) break;
      events->on_frame(peer, rest.substr(sizeof length, length.value()));
      rest.remove_prefix(sizeof length + length.value());
    }
    unread.erase(0, unread.size() - rest.size());
  }

  std::map<node_number, peer_link> links_;
  bool is_stopping_ = false;
};

/// An actor system of its own, so that an embedder's need not load the I/O module.
struct broker_wire::carrier {
  struct io_config : caf::actor_system_config {
    io_config() {
      load<caf::io::middleman>();
      set("scheduler.policy", caf::atom("sharing"));
      set("scheduler.max-threads", 1);
      set("middleman.workers", 0);
    }
  };

  void post(std::function<void(link_broker&)> run) const { caf::anon_send(broker, errand{std::move(run)}); }

  io_config config;
  caf::actor_system system{config};
  caf::actor_config on_io_thread{&system.middleman().backend()};
  caf::actor broker = system.spawn_class<link_broker, caf::no_spawn_options>(on_io_thread);
};

broker_wire::broker_wire(const endpoint& where, const peer_settings& options)
    : switchboard_(std::make_unique<switchboard>(where, options)), carrier_(std::make_unique<carrier>()) {}

broker_wire::~broker_wire() {
  switchboard_.reset();
  carrier_->post([](link_broker& broker) { broker.stop(); });
}

void broker_wire::start(node_number here, std::string ledger, listener& events) {
  carrier_->post([&events](link_broker& broker) { broker.events = &events; });
  switchboard_->start({protocol_oldest, protocol_newest, here, node_number::none, std::move(ledger)},
                      [this](node_number peer, int socket) {
                        carrier_->post([peer, socket](link_broker& broker) { broker.adopt(peer, socket); });
                      });
}

void broker_wire::hang_up(node_number peer) {
  carrier_->post([peer](link_broker& broker) { broker.hang_up(peer); });
}

void broker_wire::send(node_number peer, std::string frame) {
  carrier_->post([peer, frame = std::move(frame)](link_broker& broker) { broker.carry(peer, frame); });
}

}  // namespace holdfast::net
