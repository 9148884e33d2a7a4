holdfast_layer(actors
  SOURCES indexer.cpp membership.cpp meters.cpp reconciler.cpp supervisor.cpp
          reception/forwarder.cpp reception/queries.cpp reception/reception.cpp reception/status.cpp
          reception/surveys.cpp reception/waiting.cpp
          desk/barriers.cpp desk/commits.cpp desk/desk.cpp desk/expiries.cpp desk/expiry_schedule.cpp
          desk/grant_collector.cpp desk/job_table.cpp desk/known_keys.cpp desk/lanes.cpp desk/tenure.cpp desk/timers.cpp
          stock/bucket.cpp stock/bucket_set.cpp stock/census.cpp stock/dealer.cpp stock/quota_manager.cpp
  USES holdfast_config holdfast_messages holdfast_persistence spdlog::spdlog
  PRIVATE prometheus-cpp::core)
set_target_properties(holdfast_actors PROPERTIES UNITY_BUILD_BATCH_SIZE 9)
target_precompile_headers(holdfast_actors PRIVATE <caf/all.hpp> <spdlog/spdlog.h>)
