# The engines know no runtime.
clrscope_component(unwind
    SOURCES
        definitions.cpp unwind/code_map.cpp unwind/dwarf_rule.cpp unwind/eh_frame.cpp unwind/instructions.cpp
        unwind/native_code.cpp unwind/own_memory.cpp unwind/prolog.cpp unwind/unwind_info.cpp unwind/unwinder.cpp
    USES clrscope_recording)

clrscope_component(engines
    SOURCES
        cpu_recorder.cpp managed_api.cpp output.cpp own_threads.cpp pauses.cpp process_writer.cpp resident.cpp run.cpp
        sample_writer.cpp swap_buffer.cpp thread_names.cpp trace_recorder.cpp watch_recorder.cpp
        sampling/cpu_sampler.cpp sampling/fault_guard.cpp
        sampling/sample_buffer.cpp sampling/sampled_threads.cpp sampling/sampling_signal.cpp
        sampling/signal_handler.cpp sampling/stack_bounds.cpp sampling/thread_account.cpp sampling/thread_census.cpp
        sampling/thread_clocks.cpp
        tracing/assembly_choice.cpp tracing/calibration.cpp tracing/forest.cpp tracing/near_names.cpp
        tracing/probes.cpp tracing/selection.cpp tracing/traced_methods.cpp tracing/tree_writer.cpp
        values/call_record.cpp values/capture.cpp values/known_types.cpp values/value_type.cpp values/watch_probes.cpp
        values/watched_methods.cpp
    USES clrscope_unwind clrscope_channel clrscope::clrscope)
# With descriptors, a probe finds its thread's tree without calling into the loader.
target_compile_options(clrscope_engines PRIVATE -mtls-dialect=gnu2)
target_compile_definitions(clrscope_engines PRIVATE CLRSCOPE_RID="${CLRSCOPE_RID}")

clrscope_component(coreclr
    SOURCES
        coreclr/adapter.cpp coreclr/assemblies.cpp coreclr/class_layouts.cpp coreclr/code_header.cpp
        coreclr/core_library.cpp coreclr/dynamic_body.cpp coreclr/dynamic_resolver.cpp coreclr/instrumenter.cpp
        coreclr/loaded_image.cpp coreclr/managed_code.cpp coreclr/methods.cpp coreclr/tier.cpp
        coreclr/type_resolver.cpp coreclr/type_thread.cpp coreclr/watch_edit.cpp
    USES clrscope_engines)
clrscope_add_profiler(clrscope-agent coreclr/profiler.cpp)
target_link_libraries(clrscope-agent PRIVATE clrscope_coreclr)

clrscope_component(mono_adapter
    SOURCES
        mono/call_events.cpp mono/ending_signals.cpp mono/generated_code.cpp mono/loaded_images.cpp
        mono/method_identity.cpp mono/module_options.cpp mono/mono_adapter.cpp mono/mono_code.cpp mono/mono_types.cpp
        mono/probed_methods.cpp
    USES clrscope_engines clrscope::mono)
target_compile_options(clrscope_mono_adapter PRIVATE -mtls-dialect=gnu2)
clrscope_add_mono_profiler(clrscope mono/module.cpp)
target_link_libraries(mono-profiler-clrscope PRIVATE clrscope_mono_adapter)

foreach(agent clrscope-agent mono-profiler-clrscope)
    # now: binding a symbol lazily, in a signal handler, would take the loader's lock and kilobytes of stack.
    # nodelete: CoreCLR unloads a profiler at shutdown, while the agent's thread still runs its code.
    target_link_options(${agent} PRIVATE LINKER:-z,now,-z,nodelete)
    set_target_properties(${agent} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CLRSCOPE_AGENT_FOLDER})
    install(TARGETS ${agent} LIBRARY DESTINATION ${CLRSCOPE_AGENT_FOLDER})
endforeach()
# scripts/build makes it, with the .NET SDK.
install(FILES ${PROJECT_BINARY_DIR}/lib/clrscope/ClrScope.dll ${PROJECT_BINARY_DIR}/lib/clrscope/ClrScope.xml
    DESTINATION lib/clrscope OPTIONAL)
