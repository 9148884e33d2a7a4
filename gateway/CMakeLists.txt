holdfast_layer(gateway
  SOURCES acceptor.cpp connection.cpp handle_client.cpp listener_meters.cpp listeners.cpp tls_stream.cpp
          http/http_connection.cpp http/page_renderer.cpp http/request_log.cpp resp/resp_connection.cpp
  USES holdfast_config holdfast_messages
  PRIVATE holdfast_protocols OpenSSL::SSL prometheus-cpp::core spdlog::spdlog)

# From bytes to commands, and from answers to bytes. It needs neither sockets nor actors.
add_library(holdfast_protocols STATIC
  keyring.cpp
  http/browser_guard.cpp http/callbacks.cpp http/decoders.cpp http/json_fields.cpp http/json_parser.cpp
  http/notices.cpp http/pages.cpp http/render.cpp http/route_input.cpp http/routes.cpp http/target.cpp
  resp/command_reader.cpp resp/commands.cpp)
target_include_directories(holdfast_protocols PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>)
target_link_libraries(holdfast_protocols PUBLIC holdfast_config PRIVATE Boost::url ${HIREDIS_LIBRARY})
target_compile_definitions(holdfast_protocols PRIVATE HOLDFAST_VERSION="${PROJECT_VERSION}")
set_target_properties(holdfast_protocols PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
holdfast_compile_options(holdfast_protocols)

find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)
file(GLOB console_files CONFIGURE_DEPENDS console/*.html console/*.css console/*.js console/*.svg)
holdfast_embed(${CMAKE_CURRENT_BINARY_DIR}/built_in_files.inc
  ${console_files} ${CHART_JS} ${CMAKE_CURRENT_SOURCE_DIR}/http/openapi.json)
set_source_files_properties(http/pages.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR} COMPILE_OPTIONS -Wno-overlength-strings)
