# The engines know no runtime.
clrscope_platform_sources(for_platform unwind)
clrscope_component(unwind
    SOURCES definitions.cpp unwind/code_map.cpp unwind/il_map.cpp unwind/record_search.cpp unwind/unwinder.cpp
        ${for_platform}
    USES clrscope_recording)

clrscope_platform_sources(for_platform . events sampling tracing waiting)
file(GLOB observers CONFIGURE_DEPENDS events/*.cpp waiting/*.cpp)
clrscope_component(engines
    SOURCES
        cpu_recorder.cpp managed_api.cpp output.cpp own_threads.cpp pauses.cpp process_writer.cpp resident.cpp run.cpp
        sample_writer.cpp swap_buffer.cpp thread_names.cpp trace_recorder.cpp watch_recorder.cpp
        sampling/sample_buffer.cpp
        tracing/assembly_choice.cpp tracing/calibration.cpp tracing/forest.cpp tracing/near_names.cpp
        tracing/plot.cpp tracing/probes.cpp tracing/selection.cpp tracing/traced_methods.cpp tracing/tree_writer.cpp
        values/call_record.cpp values/capture.cpp values/known_types.cpp values/value_type.cpp values/watch_probes.cpp
        values/watched_methods.cpp
        ${observers} ${for_platform}
    USES clrscope_unwind clrscope_channel clrscope::clrscope $<$<PLATFORM_ID:Windows>:synchronization>)
target_compile_options(clrscope_engines PRIVATE ${CLRSCOPE_PROBE_OPTIONS})
target_compile_definitions(clrscope_engines PRIVATE CLRSCOPE_RID="${CLRSCOPE_RID}")

file(GLOB sources CONFIGURE_DEPENDS coreclr/*.cpp)
list(FILTER sources EXCLUDE REGEX "/profiler.cpp$")
clrscope_platform_sources(for_platform coreclr)
clrscope_component(coreclr SOURCES ${sources} ${for_platform} USES clrscope_engines)
clrscope_add_profiler(clrscope-agent coreclr/profiler.cpp)
# Events without a stack of their own are told apart by frame pointers, which must lead out of the callback.
if(NOT WIN32)
    foreach(target clrscope_clr clrscope_engines clrscope_coreclr clrscope-agent)
        target_compile_options(${target} PRIVATE -fno-omit-frame-pointer -momit-leaf-frame-pointer)
    endforeach()
endif()
target_link_libraries(clrscope-agent PRIVATE clrscope_coreclr)
set(agents clrscope-agent)

if(CLRSCOPE_HAS_MONO)
    clrscope_component(mono_adapter
        SOURCES
            mono/call_events.cpp mono/ending_signals.cpp mono/generated_code.cpp mono/loaded_images.cpp
            mono/method_identity.cpp mono/module_options.cpp mono/mono_adapter.cpp mono/mono_code.cpp
            mono/mono_events.cpp mono/mono_types.cpp mono/probed_methods.cpp
        USES clrscope_engines clrscope::mono)
    target_compile_options(clrscope_mono_adapter PRIVATE ${CLRSCOPE_PROBE_OPTIONS})
    clrscope_add_mono_profiler(clrscope mono/module.cpp)
    target_link_libraries(mono-profiler-clrscope PRIVATE clrscope_mono_adapter)
    list(APPEND agents mono-profiler-clrscope)
endif()

add_custom_target(agents DEPENDS ${agents})
foreach(agent IN LISTS agents)
    # now: binding a symbol lazily, in a signal handler, would take the loader's lock and kilobytes of stack.
    # nodelete: CoreCLR unloads a profiler at shutdown, while the agent's thread still runs its code.
    if(NOT WIN32)
        target_link_options(${agent} PRIVATE LINKER:-z,now,-z,nodelete)
        target_sources(${agent} PRIVATE own_heap.cpp)
        # Inlined into a caller, its pairing of new with free is warned of.
        set_source_files_properties(own_heap.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
    set_target_properties(${agent} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CLRSCOPE_AGENT_FOLDER})
    install(TARGETS ${agent} LIBRARY DESTINATION ${CLRSCOPE_AGENT_FOLDER})
endforeach()
# scripts/build makes it, with the .NET SDK.
install(FILES ${PROJECT_BINARY_DIR}/lib/clrscope/ClrScope.dll ${PROJECT_BINARY_DIR}/lib/clrscope/ClrScope.xml
    DESTINATION lib/clrscope OPTIONAL)
