foreach(example embed join_cluster)
  add_executable(example_${example} ${example}.cpp)
  target_link_libraries(example_${example} PRIVATE holdfast::holdfast)
  holdfast_compile_options(example_${example})
endforeach()

find_package(Catch2 2 REQUIRED)
add_executable(example_node_failure_test node_failure_test.cpp)
target_link_libraries(example_node_failure_test PRIVATE holdfast::testing Catch2::Catch2WithMain)
holdfast_compile_options(example_node_failure_test)
add_test(NAME "the example of a test that fails a node" COMMAND example_node_failure_test)

# They compile in half the time.
foreach(example embed join_cluster node_failure_test)
  target_compile_options(example_${example} PRIVATE -O0)
endforeach()
