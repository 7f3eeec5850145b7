# What another project gets through FetchContent or add_subdirectory: the library, built as far as it is linked.

# One header, and all that the library needs beyond the compiler.
find_package(tl-expected QUIET)
if(NOT TARGET tl::expected)
    include(FetchContent)
    # v1.1.0. Its own project would fetch and build its tests, so it is left out.
    FetchContent_Declare(tl-expected GIT_REPOSITORY https://github.com/TartanLlama/expected.git
        GIT_TAG 292eff8bd8ee230a7df1d6a1c00c4ea0eb2f0362 SOURCE_SUBDIR include)
    FetchContent_MakeAvailable(tl-expected)
    add_library(tl::expected INTERFACE IMPORTED)
    target_include_directories(tl::expected INTERFACE ${tl-expected_SOURCE_DIR}/include)
endif()

foreach(component base metadata il clr)
    add_subdirectory(src/${component} EXCLUDE_FROM_ALL)
endforeach()
if(CLRSCOPE_HAS_MONO)
    add_subdirectory(src/mono EXCLUDE_FROM_ALL)
endif()
