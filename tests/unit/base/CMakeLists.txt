clrscope_unit_test(base SOURCES duration_test.cpp file_test.cpp process_test.cpp USES clrscope_base)
