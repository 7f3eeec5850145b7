# Builds for arm64 Linux with Debian's cross compiler, against the libraries that scripts/build unpacks in .deps.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

get_filename_component(clrscope_libraries ${CMAKE_CURRENT_LIST_DIR}/../../.deps/linux-arm64/libraries ABSOLUTE)
set(CMAKE_FIND_ROOT_PATH ${clrscope_libraries})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${clrscope_libraries})
set(ENV{PKG_CONFIG_LIBDIR} ${clrscope_libraries}/usr/lib/aarch64-linux-gnu/pkgconfig)
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${clrscope_libraries}/usr/include)
set(CMAKE_EXE_LINKER_FLAGS_INIT
    "-L${clrscope_libraries}/usr/lib/aarch64-linux-gnu -Wl,-rpath-link,${clrscope_libraries}/usr/lib/aarch64-linux-gnu")
# GCC would note, for each std::pair of doubles, that version 10 changed how it is passed.
set(CMAKE_CXX_FLAGS_INIT -Wno-psabi)
