# In a folder of its own, so that no other program takes it for the system's.
add_library(stand_in_mscoree MODULE mscoree.cpp)
set_target_properties(stand_in_mscoree PROPERTIES
    PREFIX "" OUTPUT_NAME mscoree LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_options(stand_in_mscoree PRIVATE $<$<BOOL:${MINGW}>:-static>)

add_executable(framework-host host.c)
target_link_options(framework-host PRIVATE -municode)
add_dependencies(windows_tests stand_in_mscoree framework-host)
