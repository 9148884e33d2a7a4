holdfast_layer(gateway
  SOURCES connection.cpp doors.cpp handle_client.cpp listener.cpp
          http/decoders.cpp http/http_connection.cpp http/json_fields.cpp http/json_parser.cpp http/render.cpp
          http/routes.cpp http/target.cpp
          resp/command_reader.cpp resp/commands.cpp resp/resp_connection.cpp
  USES holdfast_config holdfast_messages
  PRIVATE Boost::json Boost::url spdlog::spdlog ${HIREDIS_LIBRARY})
target_compile_definitions(holdfast_gateway PRIVATE HOLDFAST_VERSION="${PROJECT_VERSION}")
