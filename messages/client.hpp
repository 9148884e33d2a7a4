#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include <caf/all.hpp>

#include "holdfast/domain/commands/answers.hpp"
#include "holdfast/domain/commands/commands.hpp"

namespace holdfast {

/// The interface of an actor that takes each of `Messages`, and answers none in the same exchange.
template <class... Messages>
using receiver_of = caf::typed_actor<caf::reacts_to<Messages>...>;

struct tagged_command {
  /// The caller's own, returned with the answer.
  std::uint64_t tag = 0;
  command request;
  request_options wishes;
};

struct tagged_answer {
  std::uint64_t tag = 0;
  answer reply;
};

/// The answers that became known together. They need not be those of one submission, nor in its order.
struct answer_batch {
  std::vector<tagged_answer> items;
};

using answer_sink = receiver_of<answer_batch>;

/// Starts an actor that hands each batch to `on_answers`.
[[nodiscard]] answer_sink spawn_sink(caf::actor_system& system,
                                     std::function<void(answer_batch&)> on_answers);

/// Many commands in one message, each of which is answered exactly once. Those on one id are applied in
/// order.
struct submission {
  answer_sink reply_to;
  std::vector<tagged_command> items;
};

/// The one way into a node, for embedders and for both listeners. Send a `command` with `request`, or a
/// `submission`.
using node_handle = caf::typed_actor<caf::replies_to<command>::with<answer>, caf::reacts_to<submission>>;

}  // namespace holdfast

// These never leave the process.
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::command)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::answer)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::submission)
CAF_ALLOW_UNSAFE_MESSAGE_TYPE(holdfast::answer_batch)
