if(NOT WIN32)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(elfutils REQUIRED IMPORTED_TARGET libelf libdw)
    set(libraries PkgConfig::elfutils)
endif()

clrscope_component(symbols
    SOURCES demangle.cpp elf_file.cpp portable_pdb.cpp symbol_files.cpp symbol_table.cpp
    USES clrscope_metadata clrscope_recording ${libraries})
