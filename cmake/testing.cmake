# The function that declares a unit test.

# Only the tool runs these, and they depend on no compiler. A whole run of scripts/test leaves them to the sanitizers.
set(portable_suites analysis callchain cli formats profile viewer)

# clrscope_unit_test(NAME SOURCES ... USES ...) makes NAME_test, which `ctest` runs and `unit_tests` builds.
function(clrscope_unit_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
    add_executable(${name}_test ${arg_SOURCES})
    target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit)
    target_compile_definitions(${name}_test PRIVATE CLRSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    # Optimising test bodies triples their build time and finds nothing.
    target_compile_options(${name}_test PRIVATE -O0)
    target_link_libraries(${name}_test PRIVATE ${arg_USES} GTest::gmock GTest::gtest_main rapidcheck)
    if(TARGET test_headers)
        clrscope_use_precompiled(${name}_test test_headers)
    endif()
    add_test(NAME ${name} COMMAND ${name}_test)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 300)
    if(name IN_LIST portable_suites)
        set_target_properties(${name}_test PROPERTIES EXCLUDE_FROM_ALL ON)
        set_tests_properties(${name} PROPERTIES LABELS portable)
    endif()
    add_dependencies(unit_tests ${name}_test)
endfunction()
