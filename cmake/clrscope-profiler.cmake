# clrscope_add_profiler(NAME SOURCE... [EXPORTS SYMBOL...]) makes a profiler, a library that the runtime can load.
#
# It exports only DllGetClassObject and EXPORTS, and carries its own C++ runtime. So it shares nothing with the program
# or with another profiler, and has none of the unique symbols that would keep it from being unloaded.
function(clrscope_add_profiler name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" EXPORTS)
    add_library(${name} MODULE ${arg_UNPARSED_ARGUMENTS})
    target_link_libraries(${name} PRIVATE clrscope::clrscope)

    set(symbols DllGetClassObject ${arg_EXPORTS})
    set(exports ${CMAKE_CURRENT_BINARY_DIR}/${name}.exports)
    file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: ${symbols}; local: *; };\n")
    set_target_properties(${name} PROPERTIES
        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON LINK_DEPENDS ${exports})
    # defs: the runtime binds functions lazily, so a missing one would end the program at its first call.
    target_link_options(${name} PRIVATE
        -static-libstdc++ -static-libgcc LINKER:--version-script=${exports},--gc-sections,--as-needed,-z,defs)
endfunction()
