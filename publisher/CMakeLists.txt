holdfast_layer(publisher
  SOURCES publisher.cpp subscription.cpp
          redis/client.cpp redis/event_stream.cpp redis/link.cpp redis/mirror_check.cpp redis/mirror_feed.cpp
          redis/stock_hashes.cpp
          webhooks/signed_post.cpp webhooks/webhook.cpp
  USES holdfast_config holdfast_persistence
  PRIVATE holdfast_storage CURL::libcurl prometheus-cpp::core spdlog::spdlog ${HIREDIS_LIBRARY})
set_target_properties(holdfast_publisher PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
