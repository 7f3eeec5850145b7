clrscope_unit_test(channel SOURCES channel_test.cpp settings_test.cpp USES clrscope_channel)
