target_sources(holdfast_cli PRIVATE
  bench_command.cpp dialect.cpp driver.cpp order_load.cpp rig.cpp run.cpp storefront_loads.cpp
  wait_list_load.cpp workload.cpp)
