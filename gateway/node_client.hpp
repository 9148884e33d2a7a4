#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "holdfast/domain/commands/answers.hpp"
#include "holdfast/domain/commands/commands.hpp"

namespace holdfast {

class recipient {
public:
  virtual ~recipient() = default;
  virtual void on_answer(std::size_t index, answer&& reply) = 0;
};

/// A listener's use of the node's handle, on the listeners' one thread. What its connections submit in one
/// turn of the event loop goes to the node in one message.
class node_client {
public:
  virtual ~node_client() = default;

  /// `to` gets exactly one answer with this `index`, later.
  virtual void submit(command&& request, request_options wishes, std::shared_ptr<recipient> to,
                      std::size_t index) = 0;
};

}  // namespace holdfast
