holdfast_layer(testing
  SOURCES machine.cpp simulated_cluster.cpp simulated_wire.cpp simulation.cpp standby.cpp
  USES holdfast_library holdfast_storage)
add_library(holdfast::testing ALIAS holdfast_testing)
