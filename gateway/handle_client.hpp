#pragma once

#include <memory>
#include <vector>

#include <boost/asio/io_context.hpp>

#include "holdfast/gateway/listener_meters.hpp"
#include "holdfast/gateway/node_client.hpp"
#include "holdfast/messages/client.hpp"

namespace holdfast {

/// Carries commands from an event loop to a node's handle, and the answers back.
class handle_client final : public node_client {
public:
  handle_client(boost::asio::io_context& loop, node_handle node, listener_meters& meters);
  handle_client(const handle_client&) = delete;
  handle_client& operator=(const handle_client&) = delete;

  /// Waits until no answer can be on its way to the loop.
  ~handle_client() override;

  void submit(command&& request, request_options wishes, std::shared_ptr<recipient> to,
              std::size_t index) override;

private:
  struct awaited {
    std::shared_ptr<recipient> to;
    std::size_t index = 0;
    call_kind kind = call_kind::read;
    std::chrono::steady_clock::time_point since;
  };

  void flush();
  void on_answers(answer_batch& answers);

  boost::asio::io_context& loop_;
  node_handle node_;
  listener_meters& meters_;
  answer_sink sink_;
  std::vector<tagged_command> outgoing_;
  std::chrono::steady_clock::time_point outgoing_since_;
  /// By tag.
  std::vector<awaited> awaited_;
  std::vector<std::uint64_t> free_tags_;
};

}  // namespace holdfast
