#include "support/raw_socket.hpp"

#include <array>
#include <cerrno>
#include <stdexcept>

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

namespace holdfast::testing {
namespace {

/// A server that neither answers nor closes must fail the test, not pass for one that closed.
void refuse_time_out() {
  if (errno == EAGAIN) throw std::runtime_error{"the server neither answered nor closed the connection"};
}

}  // namespace

raw_socket::raw_socket(const endpoint& where)
    : descriptor_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const timeval patience{.tv_sec = 60};
  for (const int direction : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    ::setsockopt(descriptor_, SOL_SOCKET, direction, &patience, sizeof patience);
  }
  const sockaddr_in address{AF_INET, htons(where.port), {htonl(INADDR_LOOPBACK)}};
  if (::connect(descriptor_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    ::close(descriptor_);
    throw std::runtime_error{"cannot connect to " + to_text(where)};
  }
}

raw_socket::~raw_socket() {
  ::close(descriptor_);
}

bool raw_socket::send(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0) {
      refuse_time_out();
      return false;
    }
    bytes.remove_prefix(sent);
  }
  return true;
}

void raw_socket::close_sending_half() const {
  ::shutdown(descriptor_, SHUT_WR);
}

bool raw_socket::has_input() const {
  char byte = 0;
  return ::recv(descriptor_, &byte, 1, MSG_PEEK | MSG_DONTWAIT) > 0;
}

std::string raw_socket::read_until(std::string_view marker) const {
  std::string received;
  std::array<char, 65'536> chunk{};
  while (marker.empty() || received.find(marker) == std::string::npos) {
    const ssize_t count = ::recv(descriptor_, chunk.data(), chunk.size(), 0);
    if (count < 0) refuse_time_out();
    if (count <= 0) break;
    received.append(chunk.data(), count);
  }
  return received;
}

std::string round_trip(const endpoint& where, std::string_view bytes) {
  const raw_socket link{where};
  link.send(bytes);
  link.close_sending_half();
  return link.read_to_end();
}

}  // namespace holdfast::testing
