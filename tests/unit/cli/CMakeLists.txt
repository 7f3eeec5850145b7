find_package(nlohmann_json REQUIRED)

clrscope_unit_test(cli
    SOURCES commands_test.cpp layout_test.cpp report_text_test.cpp scalar_text_test.cpp top_view_test.cpp
    USES clrscope_cli nlohmann_json::nlohmann_json)
target_compile_definitions(cli_test PRIVATE CLRSCOPE_TOOL="$<TARGET_FILE:clrscope>")
add_dependencies(cli_test clrscope)
