clrscope_unit_test(viewer SOURCES category_test.cpp content_test.cpp events_test.cpp page_test.cpp USES clrscope_viewer)
