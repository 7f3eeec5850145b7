cmake_minimum_required(VERSION 3.25)
project(clrscope VERSION 0.1.0 DESCRIPTION "A profiler for .NET" LANGUAGES C CXX)

option(CLRSCOPE_TESTS "Build the tests and benchmarks" OFF)
option(CLRSCOPE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(cmake/settings.cmake)
include(cmake/clrscope-profiler.cmake)
add_subdirectory(src)
include(cmake/package.cmake)

if(CLRSCOPE_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(benchmarks)
    add_subdirectory(examples)
endif()
