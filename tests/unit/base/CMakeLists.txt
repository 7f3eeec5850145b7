clrscope_unit_test(base
    SOURCES command_line_test.cpp glob_test.cpp duration_test.cpp file_test.cpp file_view_test.cpp process_test.cpp USES clrscope_base)
