find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
add_custom_target(unit_tests)

# A program, because a precompiled header serves only code that is compiled as it was.
add_executable(test_headers)
target_compile_options(test_headers PRIVATE -O0)
target_link_libraries(test_headers PRIVATE GTest::gmock GTest::gtest_main)
clrscope_precompile(test_headers <random> <gmock/gmock.h> <gtest/gtest.h>)

file(GLOB suites CONFIGURE_DEPENDS unit/*/CMakeLists.txt)
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()

add_subdirectory(races)

# Only end-to-end tests load these, and a sanitized library does not load into the runtime.
if(NOT CLRSCOPE_SANITIZE)
    add_subdirectory(profilers)
endif()
