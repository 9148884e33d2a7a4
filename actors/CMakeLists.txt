holdfast_layer(actors
  SOURCES indexer.cpp membership.cpp meters.cpp reconciler.cpp supervisor.cpp watched_skus.cpp
          router/admission.cpp router/archiving.cpp router/forwarder.cpp router/queries.cpp router/router.cpp router/status.cpp
          router/surveys.cpp router/waiting.cpp router/writer_reads.cpp
          coordinator/coordinator.cpp coordinator/expiries.cpp coordinator/expiry_schedule.cpp
          coordinator/grant_collector.cpp coordinator/job_scheduler.cpp coordinator/job_table.cpp
          coordinator/known_keys.cpp coordinator/open_orders.cpp coordinator/record_finder.cpp coordinator/terms.cpp
          coordinator/timers.cpp coordinator/verdicts.cpp coordinator/writer_link.cpp
          writer/checks.cpp writer/commits.cpp writer/coordinator_terms.cpp writer/entry_queue.cpp
          writer/memory_reads.cpp writer/queue_calls.cpp writer/queues.cpp
          writer/stock_memory.cpp writer/writer.cpp
          stock/bucket.cpp stock/bucket_set.cpp stock/snapshot.cpp stock/allocator.cpp stock/quota_manager.cpp
  USES holdfast_config holdfast_messages holdfast_persistence spdlog::spdlog
  PRIVATE prometheus-cpp::core)
set_target_properties(holdfast_actors PROPERTIES UNITY_BUILD_BATCH_SIZE 10)
target_precompile_headers(holdfast_actors PRIVATE <caf/all.hpp> <spdlog/spdlog.h>)
