# The tool for Alpine. Its libraries are not packaged for cross-compiling to musl, so the native build links its own
# objects once more, statically, as clrscope-static. scripts/build copies that into the tree for musl.

set(locale_folder lib/clrscope/locale)

if(CLRSCOPE_MUSL)
    set_target_properties(clrscope_symbols clrscope_target PROPERTIES EXCLUDE_FROM_ALL ON)
    # The widths of characters, in the format of the glibc that is linked in.
    file(COPY /usr/lib/locale/C.utf8/LC_CTYPE DESTINATION ${PROJECT_BINARY_DIR}/${locale_folder}/C.utf8)
    install(DIRECTORY ${PROJECT_BINARY_DIR}/${locale_folder}/ DESTINATION ${locale_folder})
    install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/clrscope DESTINATION bin)
elseif(CLRSCOPE_RID STREQUAL linux-x64)
    # Named as files, because as targets they would bring their shared libraries along.
    get_directory_property(folders DIRECTORY src SUBDIRECTORIES)
    foreach(folder IN LISTS folders)
        cmake_path(GET folder FILENAME component)
        if(TARGET clrscope_${component})
            list(APPEND archives $<TARGET_FILE:clrscope_${component}>)
        endif()
    endforeach()

    add_executable(clrscope-static EXCLUDE_FROM_ALL src/static_tool/without_glibc.cpp $<TARGET_OBJECTS:clrscope>)
    add_dependencies(clrscope-static clrscope)
    target_compile_definitions(clrscope-static PRIVATE CLRSCOPE_LOCALE_FOLDER="${locale_folder}")
    target_link_options(clrscope-static PRIVATE -static-pie LINKER:--gc-sections
        LINKER:--wrap=dlopen,--defsym=__wrap_dlopen=clrscope_open_no_library,--defsym=getpwuid=clrscope_find_user)
    target_link_libraries(clrscope-static PRIVATE
        -Wl,--start-group ${archives} -Wl,--end-group -ldw -lelf -lz -llzma -lbz2 -lncursesw -ltinfo
        clrscope::carried_curl)
endif()
