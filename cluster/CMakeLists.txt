holdfast_layer(cluster
  SOURCES address_book.cpp node.cpp node_links.cpp storage.cpp thread_worker.cpp wire_format.cpp
  USES holdfast_actors
  PRIVATE holdfast_net holdfast_publisher holdfast_storage)

add_library(holdfast_net STATIC
  net/broker_wire.cpp net/call.cpp net/greeting.cpp net/switchboard.cpp net/tls.cpp)
target_include_directories(holdfast_net PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>)
target_link_libraries(holdfast_net
  PUBLIC holdfast_config holdfast_persistence
  PRIVATE ${CAF_IO_LIBRARY} ${CAF_CORE_LIBRARY} OpenSSL::SSL spdlog::spdlog)
holdfast_compile_options(holdfast_net)
