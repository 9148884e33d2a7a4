#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <utility>

#include <spdlog/spdlog.h>
#include <tl/expected.hpp>

#include "holdfast/actors/context.hpp"
#include "holdfast/actors/steady_time.hpp"
#include "holdfast/base/ensure.hpp"

namespace holdfast {

/// What a call to the ledger returned, or why it failed.
template <class Value>
using fallible = tl::expected<Value, std::string>;

struct alarm {
  steady_time pending = steady_time::max();

  [[nodiscard]] bool is_set() const { return pending != steady_time::max(); }
};

/// The base of a node's actors: the context, timers, and calls to the ledger that do not block.
template <class Interface>
class node_actor : public Interface::base {
public:
  node_actor(caf::actor_config& config, context_ptr shared)
      : Interface::base(config), context_(std::move(shared)) {
    // CAF's defaults would kill the sender of a stray message, and any actor that is sent an error.
    this->set_default_handler(caf::print_and_drop);
    this->set_error_handler([this](caf::error& failure) {
      spdlog::error("the {} was sent an error: {}", this->name(), this->system().render(failure));
    });
    this->set_exception_handler([this](std::exception_ptr& thrown) -> caf::error {
      try {
        std::rethrow_exception(thrown);
      } catch (const std::exception& failure) {
        spdlog::error("the {} failed: {}", this->name(), failure.what());
      }
      return caf::sec::runtime_error;
    });
  }

protected:
  [[nodiscard]] const context_ptr& shared_context() const { return context_; }
  [[nodiscard]] const context& sides() const { return *context_; }
  [[nodiscard]] const settings& options() const { return context_->options; }
  [[nodiscard]] links& peers() const { return *context_->peers; }
  [[nodiscard]] gauges& figures() const { return *context_->figures; }
  [[nodiscard]] instant time_of_day() const { return context_->clock->now(); }
  [[nodiscard]] steady_time steady_now() const { return this->clock().now(); }

  void after(std::chrono::nanoseconds delay, std::function<void()> resume) {
    this->delayed_anon_send(Interface{this}, delay, continuation{std::move(resume)});
  }

  /// Sends this actor an empty `continuation`, behind the mail that is waiting, unless one is on its way. An
  /// actor that acts only then handles together what arrives together, and waits for no timer.
  void resume_after_mail() {
    if (!std::exchange(is_resume_pending_, true))
      caf::anon_send(Interface{this}, continuation{[this] { is_resume_pending_ = false; }});
  }

  /// Runs `ring` at `when`. A timer cannot be cancelled, so one is set only if that is clearly earlier than
  /// the one that is pending.
  void set_alarm(alarm& which, steady_time when, std::function<void()> ring = {}) {
    if (when + millis{1} >= which.pending) return;
    which.pending = when;
    after(when - steady_now(), [&which, when, ring = std::move(ring)] {
      if (which.pending != when) return;
      which.pending = steady_time::max();
      if (ring) ring();
    });
  }

  /// Runs `call` on the thread of one side of the ledger, then gives its `fallible` result to `then` in this
  /// actor. `call` must not touch the actor.
  template <class Side, class Call, class Then>
  void offload(const ledger_side<Side>& where, Call call, Then then) {
    using result_type = fallible<std::invoke_result_t<Call&, Side&>>;
    where.thread->post([self = Interface{this}, &side = where.side, call = std::move(call), then]() mutable {
      auto result = std::make_shared<result_type>();
      try {
        *result = call(side);
      } catch (const storage_error& failure) {
        *result = tl::unexpected<std::string>{failure.what()};
      }
      caf::anon_send(self, continuation{[result, then]() mutable { then(std::move(*result)); }});
    });
  }

  /// For another actor to call when it is done: `resume` then runs in this one.
  [[nodiscard]] std::function<void()> callback(std::function<void()> resume) {
    return [self = Interface{this}, next = continuation{std::move(resume)}] { caf::anon_send(self, next); };
  }

private:
  context_ptr context_;
  bool is_resume_pending_ = false;
};

}  // namespace holdfast
