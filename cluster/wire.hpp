#pragma once

#include <string>
#include <string_view>

#include "holdfast/persistence/membership.hpp"

namespace holdfast {

/// Carries frames between this node and others. A link delivers its frames whole and in order, until it ends.
/// Calls return at once, and may come from any thread.
class wire {
public:
  /// Is told what happens, on one thread, and never from within a call to the wire. Each link begins with
  /// `on_linked` and ends with `on_unlinked`.
  class listener {
  public:
    virtual ~listener() = default;
    virtual void on_linked(node_number peer) = 0;
    virtual void on_frame(node_number peer, std::string_view frame) = 0;
    virtual void on_unlinked(node_number peer) = 0;
  };

  virtual ~wire() = default;

  /// Does nothing while an earlier try is under way.
  virtual void dial(const member& peer) = 0;
  virtual void hang_up(node_number peer) = 0;

  /// Without a link, the frame is dropped.
  virtual void send(node_number peer, std::string frame) = 0;
};

}  // namespace holdfast
