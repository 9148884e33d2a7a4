cmake_minimum_required(VERSION 3.25)
project(holdfast VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "An inventory reservation server")

option(HOLDFAST_TESTS "Build the tests and the examples" OFF)
option(HOLDFAST_STRICT "Treat warnings as errors" OFF)
option(HOLDFAST_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

foreach(folder domain config messages persistence actors cluster gateway cli)
  add_subdirectory(${folder})
endforeach()

if(HOLDFAST_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
