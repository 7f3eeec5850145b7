clrscope_unit_test(il SOURCES codec_test.cpp edit_test.cpp USES clrscope_il)
