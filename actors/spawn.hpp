#pragma once

#include "holdfast/actors/context.hpp"

namespace holdfast {

/// Starts a node's actors under a supervisor, and returns the way in. `links::close` stops them.
[[nodiscard]] node_handle start_actors(caf::actor_system& system, const context_ptr& shared);

// Each of these starts one actor. They keep the actors' classes out of each other's sight.

[[nodiscard]] router_actor spawn_router(caf::actor_system& system, context_ptr shared);
[[nodiscard]] coordinator_actor spawn_coordinator(caf::actor_system& system, context_ptr shared);
[[nodiscard]] writer_actor spawn_writer(caf::actor_system& system, context_ptr shared);
[[nodiscard]] quota_manager_actor spawn_quota_manager(caf::actor_system& system, context_ptr shared);
[[nodiscard]] reconciler_actor spawn_reconciler(caf::actor_system& system, context_ptr shared);
[[nodiscard]] indexer_actor spawn_indexer(caf::actor_system& system, context_ptr shared);
[[nodiscard]] membership_actor spawn_membership(caf::actor_system& system, context_ptr shared);
[[nodiscard]] bucket_actor spawn_bucket(caf::actor_system& system, context_ptr shared, sku_name sku,
                                        any_address self, node_number manager);

}  // namespace holdfast
