# What a program links to embed a node.
add_library(holdfast_library INTERFACE)
add_library(holdfast::holdfast ALIAS holdfast_library)
set_target_properties(holdfast_library PROPERTIES EXPORT_NAME holdfast)
target_include_directories(holdfast_library INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(holdfast_library INTERFACE holdfast_cluster holdfast_gateway)

# Headers that a release installed, and that have moved since. Each old path still leads to its names.
foreach(header gateway/doors domain/answers domain/commands domain/enum_names domain/events domain/hold_defaults
               domain/motive domain/rate_limit domain/reconciliation domain/report domain/reservation domain/sale
               domain/stock domain/supply domain/time)
  file(CONFIGURE OUTPUT moved/holdfast/${header}.hpp CONTENT "#include \"holdfast/holdfast.hpp\"\n")
endforeach()
target_include_directories(holdfast_library INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/moved>)
