# The native programs and libraries of the tests that run under Wine, or on Windows.
add_custom_target(windows_tests)

# It exports every function that is not static, and has no other names.
foreach(library scenarios transient)
    add_library(${library} MODULE native/scenarios.c)
    set_target_properties(${library} PROPERTIES PREFIX lib UNITY_BUILD OFF)
    target_compile_options(${library} PRIVATE -O2 -fomit-frame-pointer -fno-optimize-sibling-calls)
    target_link_options(${library} PRIVATE -static -s)
endforeach()

add_executable(system-probe native/system_probe.c)
target_link_libraries(system-probe PRIVATE ntdll)

add_executable(unwind-check native/unwind_check.cpp)
add_executable(exit-race native/exit_race.cpp)
add_executable(counted-cycles native/counted_cycles.cpp)
foreach(program unwind-check exit-race counted-cycles)
    target_link_libraries(${program} PRIVATE clrscope_engines)
    target_compile_options(${program} PRIVATE -O0)
endforeach()

clrscope_add_profiler(test_profilers ../profilers/hooks.cpp ../profilers/test_profiler.cpp)
target_link_libraries(test_profilers PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(test_profilers PRIVATE -O0 -Wa,-mbig-obj)
target_compile_definitions(test_profilers PRIVATE O_CLOEXEC=O_NOINHERIT)

add_dependencies(windows_tests scenarios transient system-probe unwind-check exit-race counted-cycles test_profilers)

add_executable(dotnet native/dotnet.c native/high_runtime.c native/stale_frames.c)
target_link_options(dotnet PRIVATE -municode)
add_executable(process-facts native/process_facts.c)
target_link_libraries(process-facts PRIVATE ntdll)
add_executable(print-arguments native/print_arguments.c)
add_executable(slow-runtime native/slow_runtime.c)
add_dependencies(windows_tests dotnet process-facts print-arguments slow-runtime)

clrscope_add_profiler(jit-log ${PROJECT_SOURCE_DIR}/examples/jit-log/jit_log.cpp)
add_dependencies(windows_tests jit-log)
add_subdirectory(framework)
