clrscope_unit_test(lines
    SOURCES debug_info_test.cpp inlinees_test.cpp source_lines_test.cpp
    USES clrscope_coreclr clrscope_symbols)
add_dependencies(lines_test metadata_test_assemblies)
target_compile_definitions(lines_test PRIVATE ASSEMBLY_FOLDER="${CMAKE_CURRENT_BINARY_DIR}/../metadata")
