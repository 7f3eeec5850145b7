# A profiler that knows clrscope only as an installed package.
cmake_minimum_required(VERSION 3.25)
project(outside CXX)

find_package(clrscope 0.1 REQUIRED)
add_library(outside MODULE outside.cpp)
set_target_properties(outside PROPERTIES CXX_VISIBILITY_PRESET hidden)
# The whole archive, so that a dependency missing from the package shows whichever part needs it.
target_link_libraries(outside PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,clrscope::clrscope>)
target_link_options(outside PRIVATE LINKER:--no-undefined)
