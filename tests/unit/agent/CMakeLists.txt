# Compiled as released code is, and bound lazily so that a first call passes through the loader.
add_library(frame_shapes MODULE unwind/frame_shapes.c)
set_target_properties(frame_shapes PROPERTIES PREFIX "" UNITY_BUILD OFF C_VISIBILITY_PRESET default)
target_compile_options(frame_shapes PRIVATE -O2 -fomit-frame-pointer -fno-sanitize=all)
target_link_options(frame_shapes PRIVATE LINKER:-z,lazy,--build-id=0x0123456789abcdef)

file(GLOB of_observers CONFIGURE_DEPENDS coreclr/async_*_test.cpp events/*_test.cpp waiting/*_test.cpp)
clrscope_unit_test(agent
    SOURCES
        definitions_test.cpp unload_gate_test.cpp
        sampling/cpu_sampler_test.cpp sampling/sample_buffer_test.cpp sampling/stack_bounds_test.cpp
        sampling/thread_account_test.cpp
        sampling/thread_ledger_test.cpp ${PROJECT_SOURCE_DIR}/src/agent/sampling/windows/thread_ledger.cpp
        tracing/call_trees_test.cpp tracing/near_names_test.cpp
        unwind/dwarf_test.cpp unwind/generated_code_test.cpp unwind/native_stack_test.cpp unwind/own_memory_test.cpp
        unwind/prolog_test.cpp unwind/unwind_info_test.cpp values/capture_test.cpp ${of_observers}
    USES clrscope_engines ${CMAKE_DL_LIBS})
target_compile_definitions(agent_test PRIVATE FRAME_SHAPES="$<TARGET_FILE:frame_shapes>" READELF="${CMAKE_READELF}")
add_dependencies(agent_test frame_shapes)
