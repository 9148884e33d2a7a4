#include "holdfast/gateway/handle_client.hpp"

#include <boost/asio/post.hpp>

namespace holdfast {
namespace {

/// Past this, the node may as well get to work while the loop reads on.
constexpr std::size_t commands_per_message_max = 256;

}  // namespace

handle_client::handle_client(boost::asio::io_context& loop, node_handle node, listener_meters& meters)
    : loop_(loop), node_(std::move(node)), meters_(meters) {
  sink_ = spawn_sink(node_.home_system(), [this](answer_batch& answers) {
    boost::asio::post(loop_, [this, batch = std::move(answers)]() mutable { on_answers(batch); });
  });
}

handle_client::~handle_client() {
  const caf::scoped_actor waiter{node_.home_system()};
  waiter->send_exit(sink_, caf::exit_reason::user_shutdown);
  waiter->wait_for(sink_);
}

void handle_client::submit(command&& request, request_options wishes, std::shared_ptr<recipient> to,
                           std::size_t index) {
  if (free_tags_.empty()) {
    free_tags_.push_back(awaited_.size());
    awaited_.emplace_back();
  }
  const std::uint64_t tag = free_tags_.back();
  free_tags_.pop_back();

  if (outgoing_.empty()) {
    outgoing_since_ = std::chrono::steady_clock::now();
    boost::asio::post(loop_, [this] { flush(); });
  }
  awaited_[tag] = {std::move(to), index, description_of(request).counted_as, outgoing_since_};
  outgoing_.push_back({tag, std::move(request), std::move(wishes)});
  if (outgoing_.size() == commands_per_message_max) flush();
}

void handle_client::flush() {
  if (outgoing_.empty()) return;
  const std::size_t likely_size = outgoing_.size();
  caf::anon_send(node_, submission{sink_, std::exchange(outgoing_, {})});
  outgoing_.reserve(likely_size);
}

void handle_client::on_answers(answer_batch& answers) {
  const auto now = std::chrono::steady_clock::now();
  for (tagged_answer& each : answers.items) {
    const awaited asked = std::move(awaited_[each.tag]);
    free_tags_.push_back(each.tag);
    meters_.note_answer(asked.kind, each.reply, now - asked.since);
    asked.to->on_answer(asked.index, std::move(each.reply));
  }
  meters_.flush();
}

}  // namespace holdfast
