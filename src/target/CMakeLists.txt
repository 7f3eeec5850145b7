clrscope_component(target
    SOURCES
        agent_files.cpp attach.cpp attach_request.cpp diagnostics.cpp discovery.cpp launch.cpp load_failures.cpp
        profiler_attach.cpp profiler_file.cpp profiler_launch.cpp recorder.cpp session.cpp signals.cpp
    USES clrscope_channel clrscope_symbols clrscope::clrscope)
target_compile_definitions(clrscope_target PRIVATE CLRSCOPE_AGENT_FOLDER="${CLRSCOPE_AGENT_FOLDER}")

clrscope_add_profiler(clrscope-loader loader/borrowed_slot.cpp loader/loader.cpp)
target_link_libraries(clrscope-loader PRIVATE clrscope_channel ${CMAKE_DL_LIBS})
set_target_properties(clrscope-loader PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CLRSCOPE_AGENT_FOLDER})
install(TARGETS clrscope-loader LIBRARY DESTINATION ${CLRSCOPE_AGENT_FOLDER})
