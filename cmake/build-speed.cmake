# Precompiled headers: nearly every file parses the same ones. scripts/lint does without, so a missing include shows.

set(standard_headers
    <algorithm> <array> <atomic> <chrono> <filesystem> <functional> <map> <memory> <mutex> <optional> <set> <span>
    <string> <string_view> <thread> <unordered_map> <variant> <vector>)
set(empty_source ${PROJECT_BINARY_DIR}/empty.cpp)
file(CONFIGURE OUTPUT ${empty_source} CONTENT "")

# Unless told so, ccache stores nothing that was compiled with a precompiled header.
function(_clrscope_keep_cacheable target)
    if(CMAKE_CXX_COMPILER_LAUNCHER STREQUAL "ccache")
        set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ccache)
    endif()
endfunction()

# clrscope_precompile(HOLDER HEADER...) compiles the standard headers and these with the options of the target HOLDER.
function(clrscope_precompile holder)
    target_sources(${holder} PRIVATE ${empty_source})
    target_precompile_headers(${holder} PRIVATE ${standard_headers} ${ARGN})
    target_compile_options(${holder} PRIVATE "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
    set_target_properties(${holder} PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
    _clrscope_keep_cacheable(${holder})
endfunction()

# Other systems' headers depend on macros that a file defines first, and the holders have no headers for C.
function(clrscope_use_precompiled target holder)
    get_target_property(other_sources ${target} SOURCES)
    list(FILTER other_sources EXCLUDE REGEX "\\.cpp$")
    if(CLRSCOPE_RID MATCHES "^linux(-musl)?-x64$" AND NOT other_sources)
        target_precompile_headers(${target} REUSE_FROM ${holder})
        _clrscope_keep_cacheable(${target})
    endif()
endfunction()

# Only where Clang compiles: with a precompiled header, GCC inlines differently.
if(CLRSCOPE_SANITIZE OR CLRSCOPE_MUSL)
    add_library(component_headers OBJECT)
    clrscope_precompile(component_headers)
    get_directory_property(folders DIRECTORY src SUBDIRECTORIES)
    foreach(folder IN LISTS folders)
        get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
        list(FILTER targets INCLUDE REGEX "^clrscope_")
        foreach(target IN LISTS targets)
            clrscope_use_precompiled(${target} component_headers)
        endforeach()
    endforeach()
endif()
