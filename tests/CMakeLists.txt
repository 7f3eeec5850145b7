find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
add_custom_target(unit_tests)

file(GLOB suites CONFIGURE_DEPENDS unit/*/CMakeLists.txt)
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()

# Only end-to-end tests load these, and a sanitized library does not load into the runtime.
if(NOT CLRSCOPE_SANITIZE)
    add_subdirectory(profilers)
endif()
