# The engines know no runtime.
clrscope_component(unwind
    SOURCES
        definitions.cpp unwind/code_map.cpp unwind/dwarf_rule.cpp unwind/eh_frame.cpp unwind/instructions.cpp
        unwind/native_code.cpp unwind/own_memory.cpp unwind/unwind_info.cpp unwind/unwinder.cpp
    USES clrscope_recording)

clrscope_component(engines
    SOURCES
        managed_api.cpp output.cpp own_threads.cpp pauses.cpp process_writer.cpp resident.cpp run.cpp sample_writer.cpp
        trace_recorder.cpp
        sampling/cpu_sampler.cpp sampling/fault_guard.cpp
        sampling/sample_buffer.cpp sampling/sampled_threads.cpp sampling/sampling_signal.cpp
        sampling/signal_handler.cpp sampling/stack_bounds.cpp sampling/thread_account.cpp sampling/thread_census.cpp
        sampling/thread_clocks.cpp
        tracing/assembly_choice.cpp tracing/calibration.cpp tracing/forest.cpp tracing/probes.cpp
        tracing/selection.cpp tracing/traced_methods.cpp tracing/tree_writer.cpp
    USES clrscope_unwind clrscope_channel clrscope_il)
# With descriptors, a probe finds its thread's tree without calling into the loader.
target_compile_options(clrscope_engines PRIVATE -mtls-dialect=gnu2)
target_compile_definitions(clrscope_engines PRIVATE CLRSCOPE_RID="${CLRSCOPE_RID}")

clrscope_component(coreclr
    SOURCES
        coreclr/adapter.cpp coreclr/assemblies.cpp coreclr/code_header.cpp coreclr/core_library.cpp
        coreclr/dynamic_body.cpp
        coreclr/dynamic_resolver.cpp coreclr/instrumenter.cpp coreclr/loaded_image.cpp coreclr/managed_code.cpp
        coreclr/methods.cpp coreclr/thread_names.cpp coreclr/tier.cpp
    USES clrscope_engines clrscope::clrscope clrscope_metadata)

add_library(clrscope-agent MODULE coreclr/profiler.cpp)
target_link_libraries(clrscope-agent PRIVATE clrscope_coreclr)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/coreclr/exports.map)
# now: binding a symbol lazily, in a signal handler, would take the loader's lock and kilobytes of stack.
# nodelete: the runtime unloads a profiler at shutdown, while the agent's thread still runs its code.
target_link_options(clrscope-agent PRIVATE
    -static-libstdc++ -static-libgcc LINKER:--version-script=${exports},--gc-sections,--as-needed,-z,now,-z,nodelete,-z,defs)
set_target_properties(clrscope-agent PROPERTIES
    LINK_DEPENDS ${exports} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CLRSCOPE_AGENT_FOLDER})
install(TARGETS clrscope-agent LIBRARY DESTINATION ${CLRSCOPE_AGENT_FOLDER})
# scripts/build makes it, with the .NET SDK.
install(FILES ${PROJECT_BINARY_DIR}/lib/clrscope/ClrScope.dll ${PROJECT_BINARY_DIR}/lib/clrscope/ClrScope.xml
    DESTINATION lib/clrscope OPTIONAL)
