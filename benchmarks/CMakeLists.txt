# A sanitizer's figures would mean nothing.
if(NOT CLRSCOPE_SANITIZE)
    find_package(benchmark REQUIRED)
    add_executable(callback_benchmark callbacks.cpp)
    target_link_libraries(callback_benchmark PRIVATE clrscope::clrscope benchmark::benchmark_main)
    add_test(NAME callback_benchmark COMMAND callback_benchmark --benchmark_min_time=0.001)
    set_tests_properties(callback_benchmark PROPERTIES FAIL_REGULAR_EXPRESSION "ERROR OCCURRED")

    add_executable(clock_reads clock_reads.cpp)
    add_executable(large_recording large_recording.cpp)
    target_link_libraries(large_recording PRIVATE clrscope_recording)
    clrscope_add_profiler(hook_timer hook_timer.cpp)
endif()
