#include "holdfast/messages/client.hpp"

namespace holdfast {

answer_sink spawn_sink(caf::actor_system& system, std::function<void(answer_batch&)> on_answers) {
  // Passed as an argument, since CAF dereferences a null pointer when it spawns a function that takes none.
  return system.spawn(
      [](const std::function<void(answer_batch&)>& handler) -> answer_sink::behavior_type {
        return {[handler](answer_batch& answers) { handler(answers); }};
      },
      std::move(on_answers));
}

}  // namespace holdfast
