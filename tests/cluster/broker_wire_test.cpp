#include "holdfast/cluster/net/broker_wire.hpp"

#include <atomic>
#include <filesystem>

#include <catch2/catch.hpp>

#include "support/program.hpp"

namespace holdfast::testing {
namespace {

/// Ends each link in the turn of the broker's loop that began it.
struct curt_node : wire::listener {
  explicit curt_node(node_number number) { links.start(number, "ledger", *this); }

  void on_linked(node_number peer) override { links.hang_up(peer); }
  void on_frame(node_number, std::string_view) override {}
  void on_unlinked(node_number) override { ++ended; }

  std::atomic<int> ended = 0;
  net::broker_wire links{{"127.0.0.1", 0}, {.silence = std::chrono::minutes{1}}};
};

std::ptrdiff_t open_sockets() {
  return std::ranges::count_if(std::filesystem::directory_iterator{"/proc/self/fd"}, [](const auto& file) {
    std::error_code is_gone;
    return file.is_socket(is_gone);
  });
}

TEST_CASE("a link that ends as soon as it begins leaves no socket open") {
  const std::ptrdiff_t before = open_sockets();
  {
    const curt_node older{node_number{1}};
    curt_node younger{node_number{2}};
    younger.links.dial({.number = node_number{1}, .address = to_text(older.links.address())});
    wait_until([&] { return older.ended == 1 && younger.ended == 1; }, "the link has ended");
  }
  CHECK(open_sockets() == before);
}

}  // namespace
}  // namespace holdfast::testing
