clrscope_unit_test(recording SOURCES encoding_test.cpp file_test.cpp format_1_test.cpp USES clrscope_recording)
