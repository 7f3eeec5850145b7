if(NOT WIN32)
    set(CURSES_NEED_WIDE ON)
    find_package(Curses REQUIRED)
endif()

clrscope_platform_sources(for_platform .)
# What the commands print, apart from the argument parser so that tests can link it.
clrscope_component(cli
    SOURCES
        call_json.cpp
        call_text.cpp
        choice_words.cpp
        diff_text.cpp
        exporting.cpp
        following.cpp
        info.cpp
        json.cpp
        layout.cpp
        live_top.cpp
        loading_bar.cpp
        metric_words.cpp
        notes.cpp
        progress.cpp
        record_output.cpp
        report.cpp
        report_json.cpp
        report_lines.cpp
        report_text.cpp
        report_totals.cpp
        runtime_facts.cpp
        scalar_text.cpp
        selection.cpp
        summary.cpp
        terminal.cpp
        top_view.cpp
        trace_facts.cpp
        tree_lines.cpp
        watch_output.cpp
        ${for_platform}
    USES
        clrscope_formats
        clrscope_push
        clrscope_periods
        clrscope_target
        clrscope_viewer
        clrscope_callchain
        ${CURSES_LIBRARIES}
        clrscope_compiled_fmt
        nlohmann_json::nlohmann_json
)

# The macros of curses must not reach the other files.
set_source_files_properties(linux/screen.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(clrscope
    callchain_command.cpp
    completion.cpp
    completion_command.cpp
    env_command.cpp
    export_command.cpp
    diff_command.cpp
    info_command.cpp
    main.cpp
    manual_command.cpp
    period_options.cpp
    period_output.cpp
    ps_command.cpp
    push_options.cpp
    record_command.cpp
    record_periods.cpp
    recording_options.cpp
    report_command.cpp
    run_command.cpp
    selection_options.cpp
    subject.cpp
    target_options.cpp
    top_command.cpp
    watch_command.cpp
)
target_link_libraries(clrscope PRIVATE
    clrscope_cli
    CLI11::CLI11
)
if(WIN32)
    enable_language(RC)
    target_sources(clrscope PRIVATE windows/clrscope.rc)
    # Walks of deep call trees count on as much stack as Linux gives.
    target_link_options(clrscope PRIVATE $<IF:$<BOOL:${MSVC}>,/STACK:8388608,LINKER:--stack=8388608>)
elseif(NOT CLRSCOPE_SANITIZE)
    target_sources(clrscope PRIVATE huge_pages.cpp)
    # Inlined into a caller, its pairing of new with free is warned of.
    set_source_files_properties(huge_pages.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
add_dependencies(clrscope agents)
set_target_properties(clrscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Each batch would compile CLI11 again.
set_target_properties(clrscope PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
install(TARGETS clrscope RUNTIME DESTINATION bin)
include(${PROJECT_SOURCE_DIR}/cmake/shell_files.cmake)
