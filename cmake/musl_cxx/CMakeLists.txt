# libc++.a for musl, with libc++abi and libunwind in it. Debian has none, and zig's package has their source.
cmake_minimum_required(VERSION 3.25)
project(musl_cxx LANGUAGES C CXX ASM)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-O2 -DNDEBUG -w -fvisibility=hidden -ffunction-sections -fdata-sections -fexceptions)
# Parsing the headers is most of the work, so each part is one file to the compiler.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

file(GLOB sources ${clrscope_llvm}/libunwind/src/UnwindLevel1*.c ${clrscope_llvm}/libunwind/src/*.S)
add_library(unwind OBJECT ${sources} ${clrscope_llvm}/libunwind/src/libunwind.cpp)
target_compile_definitions(unwind PRIVATE _LIBUNWIND_IS_NATIVE_ONLY _LIBUNWIND_HIDE_SYMBOLS)

file(GLOB sources ${clrscope_llvm}/libcxxabi/src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/cxa_noexception.cpp$")
add_library(abi OBJECT ${sources})
target_compile_definitions(abi PRIVATE _LIBCXXABI_BUILDING_LIBRARY _LIBCXXABI_DISABLE_VISIBILITY_ANNOTATIONS)

set(folder ${clrscope_llvm}/libcxx/src)
file(GLOB sources ${folder}/*.cpp ${folder}/filesystem/*.cpp ${folder}/ryu/*.cpp)
# libc++abi has operator new, libgcc the arithmetic, and time zones are unfinished in this version.
list(FILTER sources EXCLUDE REGEX "/(new|int128_builtins|tz|tzdb_list).cpp$")
add_library(c++ STATIC ${sources} $<TARGET_OBJECTS:unwind> $<TARGET_OBJECTS:abi>)
target_compile_definitions(c++ PRIVATE LIBCXX_BUILDING_LIBCXXABI)
# These configure the headers for themselves, or run code at start-up that only their users should get.
list(FILTER sources INCLUDE REGEX "/(error_category|memory|[a-z_]*_destructor|iostream).cpp$")
set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

foreach(part unwind abi c++)
    target_compile_definitions(${part} PRIVATE _LIBCPP_BUILDING_LIBRARY)
    target_include_directories(${part} PRIVATE ${clrscope_llvm}/libunwind/include ${clrscope_llvm}/libcxx/src)
endforeach()
