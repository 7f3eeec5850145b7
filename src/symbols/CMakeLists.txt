if(WIN32)
    set(libraries dbghelp)
else()
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(elfutils REQUIRED IMPORTED_TARGET libelf libdw)
    set(libraries PkgConfig::elfutils)
endif()

clrscope_platform_sources(for_platform .)
clrscope_component(symbols
    SOURCES bundle.cpp demangle.cpp pdb_search.cpp portable_pdb.cpp source_lines.cpp sparse_file.cpp ${for_platform}
    USES clrscope_metadata clrscope_recording ${libraries})
