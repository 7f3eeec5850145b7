clrscope_unit_test(formats SOURCES event_exports_test.cpp folded_test.cpp format_test.cpp hot_test.cpp USES clrscope_formats)
