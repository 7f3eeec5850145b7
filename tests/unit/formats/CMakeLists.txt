clrscope_unit_test(formats SOURCES folded_test.cpp format_test.cpp hot_test.cpp USES clrscope_formats)
