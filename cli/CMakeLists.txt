find_library(MIMALLOC_LIBRARY mimalloc REQUIRED)

holdfast_layer(cli
  SOURCES audit.cpp backup.cpp child_process.cpp demo.cpp drill.cpp explain.cpp http_client.cpp
          json_text.cpp key.cpp logging.cpp migrate.cpp node_process.cpp patient_buyers.cpp resp_client.cpp
          serve.cpp server.cpp showcase.cpp stock.cpp story.cpp text_table.cpp
          check_config.cpp setting_warnings.cpp
  USES holdfast_cluster holdfast_gateway Boost::json
  PRIVATE holdfast_storage Boost::url CURL::libcurl ${HIREDIS_LIBRARY})
add_subdirectory(archive)
add_subdirectory(sheets)
add_subdirectory(bench)

# Most of an order's memory is allocated on one thread and freed on another, which glibc's malloc does slowly.
add_library(holdfast_allocator INTERFACE)
if(NOT HOLDFAST_SANITIZE)
  target_link_libraries(holdfast_allocator INTERFACE -Wl,--push-state,--no-as-needed ${MIMALLOC_LIBRARY} -Wl,--pop-state)
endif()

add_executable(holdfast main.cpp)
set_target_properties(holdfast PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(holdfast PRIVATE HOLDFAST_VERSION="${PROJECT_VERSION}")
holdfast_compile_options(holdfast)
target_link_libraries(holdfast PRIVATE holdfast_allocator holdfast_cli CLI11::CLI11)
