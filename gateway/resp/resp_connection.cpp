#include <array>
#include <optional>
#include <string>
#include <vector>

#include "holdfast/domain/commands/weight.hpp"
#include "holdfast/gateway/bad_request.hpp"
#include "holdfast/gateway/connection.hpp"
#include "holdfast/gateway/resp/commands.hpp"

namespace holdfast {
namespace resp {
namespace {

using boost::system::error_code;

constexpr std::size_t read_bytes = std::size_t{16} << 10;

/// With this weight of commands unanswered, the whole listener reads no more. It keeps a bulk loader from
/// filling the node's queue, and so from being told `busy`.
constexpr std::int64_t pipelined_weight_max = 8'192;

/// Many clients send a whole pipeline before they read any of it, so reading goes on until this much is
/// unwritten.
constexpr std::size_t unwritten_bytes_max = std::size_t{16} << 20;

/// Submits the commands that have arrived as one group, and reads on when all are answered.
///
/// A group has commands of one kind only. The node orders commands by id alone, but a client that pipelines a
/// receipt, an order and a read expects each to see the one before.
class resp_connection final : public connection {
public:
  using connection::connection;

  void start() override { proceed(); }

  void turn_away(const problem& cause) override {
    fail(cause);
    proceed();
  }

  void stop() override { proceed(); }

  void on_answer(std::size_t index, answer&& reply) override {
    replies_[index] = render(reply, group_kind_, group_wants_bulk_);
    if (--unanswered_ > 0) return;
    owner().pipelined_weight -= std::exchange(group_weight_, 0);
    auto& waiting = owner().waiting_for_room;
    while (!waiting.empty() && has_listener_room()) {
      const std::function<void()> resume = std::move(waiting.front());
      waiting.pop_front();
      resume();
    }
    last_progress_ = clock::now();
    proceed();
  }

private:
  [[nodiscard]] bool has_listener_room() const {
    return owner().pipelined_weight <
           std::clamp<std::int64_t>(owner().limits.queue / 2, 1, pipelined_weight_max);
  }

  [[nodiscard]] std::size_t unwritten() const { return writing_.size() - written_ + output_.size(); }
  [[nodiscard]] bool is_waiting_on_node() const { return unanswered_ > 0 || is_waiting_for_room_; }

  /// Does whatever can be done next.
  void proceed() {
    if (has_ended_) return;
    while (!is_waiting_on_node()) {
      for (const std::string& reply : replies_) output_ += reply;
      replies_.clear();
      if (is_closing_ || unwritten() >= unwritten_bytes_max || !submit_group()) break;
    }
    if (!buffer(input_.buffered() + unwritten())) {
      if (unwritten() > 0 || is_waiting_on_node()) return end(&resp_connection::close);
      fail(out_of_buffer_space());
      return proceed();
    }

    write();
    if (is_waiting_on_node()) return never_expire();
    if (is_closing_ || owner().is_stopping) {
      if (unwritten() == 0) return end(&resp_connection::close_gently);
    } else if (unwritten() < unwritten_bytes_max) {
      read();
    }
    set_deadline();
  }

  /// Returns false if there was nothing to submit.
  bool submit_group() {
    if (!held_back_ && input_.buffered() == 0) return false;
    if (!has_listener_room()) {
      is_waiting_for_room_ = true;
      owner().waiting_for_room.emplace_back([this, self = shared_from_this()] {
        is_waiting_for_room_ = false;
        proceed();
      });
      return true;
    }

    if (held_back_) submit(*std::exchange(held_back_, std::nullopt));
    while (!is_closing_ && has_listener_room() && !held_back_ && read_command()) {
    }
    return !replies_.empty();
  }

  void submit(node_command&& next) {
    group_kind_ = next.kind;
    group_wants_bulk_ = next.wants_bulk_reply;
    is_pipelining_ = is_pipelining_ || !input_.is_between_commands();
    const std::int64_t weight = weight_of(next.request);
    group_weight_ += weight;
    owner().pipelined_weight += weight;
    owner().node->submit(std::move(next.request), {is_pipelining_, true, std::move(next.by)},
                         shared_from_this(), replies_.size());
    replies_.emplace_back();
    ++unanswered_;
  }

  /// Submits a command, holds it back for the next group, or adds its reply. Returns false if more bytes are
  /// needed.
  bool read_command() {
    try {
      const std::optional<words> spoken = input_.next();
      if (!spoken) return false;
      command_began_.reset();
      auto meaning = interpret(*spoken, owner().access.keys, session_);
      if (auto* ready = std::get_if<ready_reply>(&meaning)) {
        replies_.push_back(std::move(ready->bytes));
        is_closing_ = ready->ends_connection;
        if (ready->refused) owner().meters.note_refusal(*ready->refused);
        return true;
      }
      auto& next = std::get<node_command>(meaning);
      if (unanswered_ == 0 || (next.kind == group_kind_ && next.wants_bulk_reply == group_wants_bulk_)) {
        submit(std::move(next));
      } else {
        held_back_ = std::move(next);
      }
    } catch (const bad_request& malformed) {
      fail(malformed.refused);
    }
    return true;
  }

  void fail(const problem& cause) {
    owner().meters.note_refusal(cause.code);
    replies_.push_back(render_error(cause));
    input_.reset();
    is_closing_ = true;
  }

  void end(void (connection::*closing)()) {
    has_ended_ = true;
    (this->*closing)();
  }

  void set_deadline() {
    const limit_settings& limits = owner().limits;
    if (unwritten() > 0) return expire_at(last_progress_ + limits.transfer);
    if (input_.is_between_commands()) return expire_at(last_progress_ + limits.idle);
    if (!command_began_) command_began_ = clock::now();
    expire_at(*command_began_ + limits.transfer);
  }

  void read() {
    if (std::exchange(is_reading_, true)) return;
    read_some(boost::asio::buffer(received_), resume_at(&resp_connection::on_read));
  }

  void on_read(const error_code& failure, std::size_t bytes) {
    is_reading_ = false;
    if (has_ended_) return;
    if (failure && failure != boost::asio::error::eof) return end(&resp_connection::close);
    // A client may close its half, and still wait for the answers.
    if (failure) is_closing_ = true;
    if (!is_closing_) input_.feed({received_.data(), bytes});
    last_progress_ = clock::now();
    proceed();
  }

  void write() {
    if (is_writing_ || unwritten() == 0) return;
    if (writing_.empty()) writing_ = std::exchange(output_, {});
    is_writing_ = true;
    write_some(boost::asio::buffer(writing_) + written_, resume_at(&resp_connection::on_written));
  }

  void on_written(const error_code& failure, std::size_t bytes) {
    is_writing_ = false;
    if (failure) return end(&resp_connection::close);
    written_ += bytes;
    if (written_ == writing_.size()) {
      std::string{}.swap(writing_);
      written_ = 0;
    }
    last_progress_ = clock::now();
    proceed();
  }

  std::array<char, read_bytes> received_;
  command_reader input_;
  session session_;
  /// The first command of the next group.
  std::optional<node_command> held_back_;

  /// The group's, in order.
  std::vector<std::string> replies_;
  command_kind group_kind_ = command_kind::reservation;
  bool group_wants_bulk_ = false;
  std::int64_t group_weight_ = 0;
  std::size_t unanswered_ = 0;

  std::string output_;
  std::string writing_;
  std::size_t written_ = 0;

  clock::time_point last_progress_ = clock::now();
  std::optional<clock::time_point> command_began_;

  bool is_reading_ = false;
  bool is_writing_ = false;
  bool is_waiting_for_room_ = false;
  bool is_pipelining_ = false;
  bool is_closing_ = false;
  bool has_ended_ = false;
};

}  // namespace
}  // namespace resp

std::shared_ptr<connection> make_resp_connection(listener& owner, tcp::socket socket) {
  return std::make_shared<resp::resp_connection>(owner, std::move(socket));
}

}  // namespace holdfast
