cmake_minimum_required(VERSION 3.25)
project(holdfast VERSION 0.2.0 LANGUAGES CXX DESCRIPTION "An inventory reservation server")

option(HOLDFAST_TESTS "Build the tests, the examples and the benchmarks" OFF)
option(HOLDFAST_STRICT "Treat warnings as errors" OFF)
option(HOLDFAST_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(HOLDFAST_FUZZ "Link the fuzz targets with libFuzzer; needs clang" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  # -O3 takes longer to compile, for work that is mostly in SQLite and the kernel.
  set(CMAKE_CXX_FLAGS_RELEASE -O2 CACHE STRING "" FORCE)
endif()

# Most of a file's time goes on the headers of CAF and Boost, in the compiler and in clang-tidy alike.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()

include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/layers.cmake)

foreach(folder base domain formats config persistence messages actors publisher cluster gateway include testing)
  add_subdirectory(${folder})
endforeach()

# Inside another project, only the libraries are wanted.
if(PROJECT_IS_TOP_LEVEL)
  find_package(CLI11 REQUIRED)
  add_subdirectory(cli)
  add_subdirectory(packaging)
endif()

if(HOLDFAST_TESTS OR HOLDFAST_FUZZ)
  add_subdirectory(tests/fuzz)
endif()

if(HOLDFAST_TESTS)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
