# A project of its own, which scripts/fuzz builds with Clang.
cmake_minimum_required(VERSION 3.25)
project(clrscope_fuzzers LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
    -Wno-deprecated-declarations)
add_link_options(-fsanitize=fuzzer,address,undefined)
add_subdirectory(../.. clrscope EXCLUDE_FROM_ALL)

foreach(name chains image metadata recording records)
    add_executable(fuzz-${name} ${name}.cpp)
    target_link_libraries(fuzz-${name} PRIVATE clrscope_callchain)
endforeach()
