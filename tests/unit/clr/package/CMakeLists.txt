# A profiler that knows clrscope only as an installed package.
cmake_minimum_required(VERSION 3.25)
project(outside CXX)

find_package(clrscope 0.1 REQUIRED)
clrscope_add_profiler(outside outside.cpp EXPORTS called_from_csharp)
# The whole archive, and none of it thrown away, so that a dependency missing from the package shows.
set_property(TARGET outside PROPERTY LINK_LIBRARY_OVERRIDE WHOLE_ARCHIVE,clrscope::clrscope)
target_link_options(outside PRIVATE LINKER:--no-gc-sections)
