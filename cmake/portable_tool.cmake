# The tool of the tarballs, for glibc 2.34. It holds the C++ runtime, whose shared library wants a newer one. elfutils
# stays shared, so that it can be replaced as its licence asks; scripts/package puts it in lib/clrscope/shared.

function(_clrscope_make_portable target)
    target_link_libraries(${target} PRIVATE old_glibc_throws old_glibc_random)
    # The old kind of search path, which also serves for what those libraries need.
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections,--disable-new-dtags)
    set_target_properties(${target} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN/../lib/clrscope/shared)
endfunction()

if(NOT TARGET old_glibc_throws)
    return()
elseif(CMAKE_CROSSCOMPILING)
    _clrscope_make_portable(clrscope)
elseif(CLRSCOPE_RID STREQUAL linux-x64)
    add_executable(clrscope-portable EXCLUDE_FROM_ALL $<TARGET_OBJECTS:clrscope>)
    add_dependencies(clrscope-portable clrscope)
    # The archives are static_tool.cmake's. A shared libcurl would bring thirty libraries along.
    target_link_libraries(clrscope-portable PRIVATE -Wl,--start-group ${archives} -Wl,--end-group
        clrscope::carried_curl -ldw -lelf -lz -lncursesw -ltinfo)
    _clrscope_make_portable(clrscope-portable)
endif()
