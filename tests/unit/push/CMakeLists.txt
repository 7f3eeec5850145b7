clrscope_unit_test(push SOURCES courier_test.cpp request_test.cpp USES clrscope_push)
