# Builds what is loaded into a program on Alpine: with Clang, Debian's musl, and the libc++ of cmake/musl_cxx.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CLRSCOPE_RID linux-musl-x64)
set(CMAKE_C_COMPILER clang-22)
set(CMAKE_CXX_COMPILER clang++-22)
set(CMAKE_C_COMPILER_TARGET x86_64-linux-musl)
set(CMAKE_CXX_COMPILER_TARGET x86_64-linux-musl)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

get_filename_component(clrscope_root ${CMAKE_CURRENT_LIST_DIR}/../.. ABSOLUTE)
set(clrscope_llvm ${clrscope_root}/.deps/linux-musl-x64/zig/lib/zig)
set(clrscope_headers ${clrscope_root}/.deps/linux-musl-x64/headers)

set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES /usr/include/x86_64-linux-musl ${clrscope_headers})
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES
    ${clrscope_llvm}/libcxx/include ${clrscope_llvm}/libcxxabi/include ${CMAKE_C_STANDARD_INCLUDE_DIRECTORIES})
set(CMAKE_C_FLAGS_INIT -nostdlibinc)
# This copy of libc++ takes its configuration from the command line. It counts std::jthread as experimental.
string(JOIN " -D_LIBCPP_" CMAKE_CXX_FLAGS_INIT -nostdlibinc
    ABI_NAMESPACE=__1 ABI_VERSION=1 DISABLE_VISIBILITY_ANNOTATIONS ENABLE_EXPERIMENTAL HAS_MUSL_LIBC
    HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE HAS_NO_VENDOR_AVAILABILITY_ANNOTATIONS PSTL_CPU_BACKEND_SERIAL)

# GCC's unwinder needs glibc, so that libc++ holds LLVM's.
string(JOIN " " CMAKE_MODULE_LINKER_FLAGS_INIT -B/usr/lib/x86_64-linux-musl -L/usr/lib/x86_64-linux-musl
    -stdlib=libc++ --unwindlib=none "-L\"${clrscope_root}/build/linux-musl-x64/cxx\"")

# Debian's zlib needs nothing of the C library that differs between the two.
set(ZLIB_INCLUDE_DIR ${clrscope_headers} CACHE PATH "")
set(CMAKE_LIBRARY_PATH /usr/lib/x86_64-linux-gnu)
