# The profilers of tests/e2e/library, in one library. It counts its calls, to show what no test reaches.
find_package(nlohmann_json REQUIRED)
# Counting in the standard library and the tests too would double the time that they take to compile and to run.
set(counting -O0 --coverage -fprofile-update=atomic -fno-gnu-unique "-fprofile-filter-files=/(src/clr|include/clrscope)/")

get_target_property(library_sources clrscope_clr SOURCES)
get_target_property(library_uses clrscope_clr LINK_LIBRARIES)
add_library(counted_library OBJECT ${library_sources})
target_include_directories(counted_library PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(counted_library PUBLIC ${library_uses})
target_compile_options(counted_library PRIVATE ${counting})
set_target_properties(counted_library PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(test_profilers MODULE ${sources})
target_link_libraries(test_profilers PRIVATE counted_library nlohmann_json::nlohmann_json)
target_compile_options(test_profilers PRIVATE ${counting})
target_link_options(test_profilers PRIVATE --coverage LINKER:-z,defs)
# A unique symbol of the standard library's headers would keep it mapped after a detach.
target_link_options(test_profilers PRIVATE LINKER:--exclude-libs,ALL)

# The profiler of tests/e2e/mono: as a module, and linked into a program that embeds Mono.
find_package(PkgConfig REQUIRED)
pkg_check_modules(mono REQUIRED IMPORTED_TARGET mono-2)
add_library(witness OBJECT mono/witness.cpp)
target_link_libraries(witness PUBLIC clrscope::mono nlohmann_json::nlohmann_json)
target_compile_options(witness PRIVATE -O0)
clrscope_add_mono_profiler(witness $<TARGET_OBJECTS:witness>)
add_executable(witness-host mono/witness_host.cpp)
target_link_libraries(witness-host PRIVATE witness PkgConfig::mono)
set_target_properties(witness-host PROPERTIES ENABLE_EXPORTS ON)
add_dependencies(test_profilers mono-profiler-witness witness-host)
