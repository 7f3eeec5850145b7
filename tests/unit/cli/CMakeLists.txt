find_package(nlohmann_json REQUIRED)

clrscope_unit_test(cli
    SOURCES commands_test.cpp event_reports_test.cpp layout_test.cpp report_text_test.cpp scalar_text_test.cpp
        top_view_test.cpp
    USES clrscope_cli nlohmann_json::nlohmann_json)

set(tool clrscope)
# The tool's own target also builds the agents, and no runtime can load a sanitized one.
if(CLRSCOPE_SANITIZE)
    set(tool tool_alone)
    get_target_property(folder clrscope SOURCE_DIR)
    get_target_property(sources clrscope SOURCES)
    list(TRANSFORM sources PREPEND ${folder}/ REGEX "^[^/]")
    add_executable(tool_alone ${sources})
    target_link_libraries(tool_alone PRIVATE clrscope_cli CLI11::CLI11)
    set_target_properties(tool_alone PROPERTIES OUTPUT_NAME clrscope)
endif()
target_compile_definitions(cli_test PRIVATE CLRSCOPE_TOOL="$<TARGET_FILE:${tool}>")
add_dependencies(cli_test ${tool})
