# Compiler settings, output folders and the two functions that declare a component and its tests.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# Components are linked into the agent, a shared library that exports only its entry points.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffunction-sections -fdata-sections)
if(CLRSCOPE_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
    add_link_options(-fsanitize=address,undefined)
endif()

# The build tree has the installed layout, so the tool finds its agent the same way in both.
set(CLRSCOPE_RID linux-x64)
set(CLRSCOPE_AGENT_FOLDER lib/clrscope/${CLRSCOPE_RID})

# clrscope_component(NAME SOURCES ... USES ...) makes the static library clrscope_NAME.
function(clrscope_component name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
    add_library(clrscope_${name} STATIC ${arg_SOURCES})
    target_include_directories(clrscope_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
    target_link_libraries(clrscope_${name} PUBLIC ${arg_USES})
endfunction()

# clrscope_unit_test(NAME SOURCES ... USES ...) makes NAME_test, which `ctest` runs and `unit_tests` builds.
function(clrscope_unit_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
    add_executable(${name}_test ${arg_SOURCES})
    target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests/unit)
    target_compile_definitions(${name}_test PRIVATE CLRSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    # Optimising test bodies triples their build time and finds nothing.
    target_compile_options(${name}_test PRIVATE -O0)
    target_link_libraries(${name}_test PRIVATE ${arg_USES} GTest::gmock GTest::gtest_main rapidcheck)
    add_test(NAME ${name} COMMAND ${name}_test)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 300)
    add_dependencies(unit_tests ${name}_test)
endfunction()
