clrscope_platform_sources(for_platform .)
clrscope_component(target
    SOURCES
        agent_files.cpp attach.cpp attach_request.cpp diagnostics.cpp discovery.cpp launch.cpp load_failures.cpp
        profiler_attach.cpp profiler_file.cpp profiler_launch.cpp receiver.cpp recorder.cpp session.cpp thread_ids.cpp watched_call.cpp
        watcher.cpp ${for_platform}
    USES clrscope_channel clrscope_symbols clrscope::clrscope)
target_compile_definitions(clrscope_target PRIVATE CLRSCOPE_RID="${CLRSCOPE_RID}")

clrscope_platform_sources(for_platform loader)
clrscope_add_profiler(clrscope-loader loader/borrowed_slot.cpp loader/loader.cpp ${for_platform})
target_link_libraries(clrscope-loader PRIVATE clrscope_channel ${CMAKE_DL_LIBS})
set(loaders clrscope-loader)

if(CLRSCOPE_HAS_MONO)
    clrscope_add_mono_profiler(clrscope_loader loader/mono_loader.cpp)
    target_link_libraries(mono-profiler-clrscope_loader PRIVATE clrscope_channel)
    add_library(clrscope-mono-host MODULE loader/mono_host.cpp)
    target_include_directories(clrscope-mono-host PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(clrscope-mono-host PRIVATE ${CMAKE_DL_LIBS})
    target_link_options(clrscope-mono-host PRIVATE LINKER:--as-needed)
    list(APPEND loaders mono-profiler-clrscope_loader clrscope-mono-host)
endif()

add_dependencies(agents ${loaders})
set_target_properties(${loaders} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CLRSCOPE_AGENT_FOLDER})
install(TARGETS ${loaders} LIBRARY DESTINATION ${CLRSCOPE_AGENT_FOLDER})
