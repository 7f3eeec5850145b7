clrscope_unit_test(target SOURCES diagnostics_test.cpp recorder_test.cpp watched_call_test.cpp USES clrscope_target)
