clrscope_unit_test(callchain SOURCES export_test.cpp names_test.cpp read_test.cpp USES clrscope_callchain)
