target_sources(holdfast_cli PRIVATE bench_command.cpp dialect.cpp driver.cpp run.cpp workload.cpp)
