find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
add_custom_target(unit_tests)

file(GLOB suites CONFIGURE_DEPENDS unit/*/CMakeLists.txt)
foreach(suite IN LISTS suites)
    cmake_path(GET suite PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
