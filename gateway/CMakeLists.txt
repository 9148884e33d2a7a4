holdfast_layer(gateway
  SOURCES connection.cpp door_meters.cpp doors.cpp handle_client.cpp keyring.cpp listener.cpp tls_stream.cpp
          http/http_connection.cpp resp/resp_connection.cpp
          http/browser_guard.cpp http/callbacks.cpp http/decoders.cpp http/json_fields.cpp http/json_parser.cpp
          http/pages.cpp http/render.cpp http/routes.cpp http/target.cpp resp/command_reader.cpp resp/commands.cpp
  USES holdfast_config holdfast_messages
  PRIVATE Boost::url OpenSSL::SSL prometheus-cpp::core spdlog::spdlog ${HIREDIS_LIBRARY})
target_compile_definitions(holdfast_gateway PRIVATE HOLDFAST_VERSION="${PROJECT_VERSION}")
# The files that need Asio come first, and are compiled as one.
set_target_properties(holdfast_gateway PROPERTIES UNITY_BUILD_BATCH_SIZE 10)

file(GLOB console_files CONFIGURE_DEPENDS console/*.html console/*.css console/*.js console/*.svg)
holdfast_embed(${CMAKE_CURRENT_BINARY_DIR}/built_in_files.inc
  ${console_files} ${CHART_JS} ${CMAKE_CURRENT_SOURCE_DIR}/http/openapi.json)
set_source_files_properties(http/pages.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR} COMPILE_OPTIONS -Wno-overlength-strings)
