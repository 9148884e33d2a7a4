holdfast_layer(actors
  SOURCES forwarder.cpp indexer.cpp membership.cpp meters.cpp queries.cpp reception.cpp reconciler.cpp
          supervisor.cpp surveys.cpp
          desk/barriers.cpp desk/commits.cpp desk/desk.cpp desk/expiries.cpp desk/expiry_schedule.cpp
          desk/grant_collector.cpp desk/job_table.cpp desk/known_keys.cpp desk/lanes.cpp desk/tenure.cpp desk/timers.cpp
          stock/bucket.cpp stock/bucket_set.cpp stock/census.cpp stock/dealer.cpp stock/quota_manager.cpp
  USES holdfast_config holdfast_messages holdfast_persistence spdlog::spdlog
  PRIVATE prometheus-cpp::core)
target_precompile_headers(holdfast_actors PRIVATE <caf/all.hpp> <spdlog/spdlog.h>)
