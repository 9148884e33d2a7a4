# What a program links to embed a node.
add_library(holdfast_library INTERFACE)
add_library(holdfast::holdfast ALIAS holdfast_library)
set_target_properties(holdfast_library PROPERTIES EXPORT_NAME holdfast)
target_include_directories(holdfast_library INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(holdfast_library INTERFACE holdfast_cluster holdfast_gateway)
