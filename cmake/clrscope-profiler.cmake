# The functions that make a profiler, a library that a runtime can load.
#
# It exports only its entry point, and carries its own C++ runtime. So it shares nothing with the program or with
# another profiler, and has none of the unique symbols that would keep it from being unloaded.

# clrscope_add_profiler(NAME SOURCE... [EXPORTS SYMBOL...]) makes libNAME.so or NAME.dll, for CoreCLR.
function(clrscope_add_profiler name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" EXPORTS)
    add_library(${name} MODULE ${arg_UNPARSED_ARGUMENTS})
    target_link_libraries(${name} PRIVATE clrscope::clrscope)
    _clrscope_export_only(${name} DllGetClassObject ${arg_EXPORTS})
endfunction()

# clrscope_add_mono_profiler(NAME SOURCE... [EXPORTS SYMBOL...]) makes the target mono-profiler-NAME, which Mono loads
# for --profile=NAME.
function(clrscope_add_mono_profiler name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" EXPORTS)
    add_library(mono-profiler-${name} MODULE ${arg_UNPARSED_ARGUMENTS})
    target_link_libraries(mono-profiler-${name} PRIVATE clrscope::mono)
    _clrscope_export_only(mono-profiler-${name} mono_profiler_init_* ${arg_EXPORTS})
endfunction()

function(_clrscope_export_only target)
    set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    if(WIN32)
        # A DLL exports only what its source marks.
        set_target_properties(${target} PROPERTIES PREFIX "")
        target_link_options(${target} PRIVATE $<$<BOOL:${MINGW}>:-static LINKER:--gc-sections>)
        return()
    endif()
    set(exports ${CMAKE_CURRENT_BINARY_DIR}/${target}.exports)
    file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: ${ARGN}; local: *; };\n")
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
    # defs: the runtime binds functions lazily, so a missing one would end the program at its first call.
    target_link_options(${target} PRIVATE
        -static-libstdc++ -static-libgcc LINKER:--version-script=${exports},--gc-sections,--as-needed,-z,defs)
endfunction()
