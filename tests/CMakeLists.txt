find_package(Catch2 2 REQUIRED)
find_package(rapidcheck REQUIRED)
include(Catch)
execute_process(COMMAND pg_config --bindir
  OUTPUT_VARIABLE postgres_tools OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

add_executable(holdfast_tests
  main.cpp
  support/paper_shop.cpp support/postgres_server.cpp support/raw_socket.cpp support/relay.cpp
  support/served_cluster.cpp support/served_node.cpp support/simulated_node.cpp support/vocabulary.cpp
  domain/allocation_test.cpp domain/lifecycle_test.cpp domain/membership_test.cpp domain/rate_limit_test.cpp
  domain/sale_test.cpp domain/stock_test.cpp domain/validation_test.cpp
  domain/later_steps_test.cpp domain/commands_test.cpp domain/paperwork_test.cpp
  config/load_test.cpp config/lists_test.cpp formats/secrets_test.cpp
  persistence/log_copier_test.cpp persistence/data_folder_test.cpp persistence/index_test.cpp
  persistence/ledger_test.cpp persistence/postgres_test.cpp persistence/upgrade_test.cpp
  actors/buckets_test.cpp actors/coordinator_test.cpp actors/expiry_test.cpp actors/overload_test.cpp
  actors/events_test.cpp actors/random_traffic_test.cpp actors/reconciler_test.cpp actors/writer_test.cpp
  actors/definitions_test.cpp actors/preorders_test.cpp actors/waitlist_test.cpp
  actors/crossed_features_test.cpp
  process/durability_test.cpp process/http_test.cpp process/program_test.cpp process/resp_test.cpp
  process/back_office_test.cpp process/postgres_schema_test.cpp process/rude_clients_test.cpp
  cluster/failures_test.cpp cluster/strangers_test.cpp cluster/tools_test.cpp cluster/wire_format_test.cpp
  cluster/broker_wire_test.cpp cluster/queues_test.cpp cluster/tagged_encoding_test.cpp
  formats/json_test.cpp persistence/checkpoint_test.cpp persistence/journal_page_test.cpp)
target_include_directories(holdfast_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(holdfast_tests PRIVATE
  holdfast_cli holdfast_net holdfast_protocols holdfast_testing Catch2::Catch2 rapidcheck)
target_compile_definitions(holdfast_tests PRIVATE
  HOLDFAST_PROGRAM="$<TARGET_FILE:holdfast>"
  HOLDFAST_EXAMPLE="$<TARGET_FILE:example_embed>"
  HOLDFAST_CLUSTER_EXAMPLE="$<TARGET_FILE:example_join_cluster>"
  HOLDFAST_POSTGRES_TOOLS="${postgres_tools}"
  HOLDFAST_SCRIPTS="${PROJECT_SOURCE_DIR}/scripts"
  HOLDFAST_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/persistence/released"
  HOLDFAST_SAMPLES="${PROJECT_SOURCE_DIR}/config")
set_target_properties(holdfast_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 10)
holdfast_compile_options(holdfast_tests)
# The code under test stays optimised. The tests themselves compile three times as fast without.
target_compile_options(holdfast_tests PRIVATE -O0)
target_precompile_headers(holdfast_tests PRIVATE <catch2/catch.hpp> support/vocabulary.hpp)
set_source_files_properties(main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(holdfast_tests holdfast example_embed example_join_cluster)

catch_discover_tests(holdfast_tests)

# These know the program only from outside. Debian's Python has their packages.
file(GLOB scripted_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)
if(HOLDFAST_SANITIZE)
  # They are slow, and reach no C++ that the others do not.
  list(FILTER scripted_tests EXCLUDE REGEX ^console/|^failover/|test_packages)
endif()
foreach(script IN LISTS scripted_tests)
  cmake_path(GET script PARENT_PATH folder)
  cmake_path(GET script STEM module)
  add_test(NAME ${script} COMMAND /usr/bin/python3 -B -m unittest ${module}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  set_tests_properties(${script} PROPERTIES ENVIRONMENT
    "HOLDFAST_PROGRAM=$<TARGET_FILE:holdfast>;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support:${CMAKE_CURRENT_SOURCE_DIR}/integration")
endforeach()

# scripts/test compiles these, and turns them on if Node.js is recent enough.
if(HOLDFAST_TYPESCRIPT_TESTS)
  file(GLOB typescript_tests CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    ${PROJECT_SOURCE_DIR}/clients/*/test/*.test.ts ${PROJECT_SOURCE_DIR}/integrations/*/test/*.test.ts)
  foreach(source IN LISTS typescript_tests)
    string(REGEX REPLACE "/test/(.*)ts$" "/dist/test/\\1js" compiled ${source})
    add_test(NAME ${source} COMMAND node --test-reporter=spec ${PROJECT_SOURCE_DIR}/${compiled})
    set_tests_properties(${source} PROPERTIES ENVIRONMENT "HOLDFAST_PROGRAM=$<TARGET_FILE:holdfast>" TIMEOUT 600)
  endforeach()
endif()

add_subdirectory(sheets)
add_subdirectory(simulator)
