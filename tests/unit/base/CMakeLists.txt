clrscope_unit_test(base SOURCES duration_test.cpp USES clrscope_base)
