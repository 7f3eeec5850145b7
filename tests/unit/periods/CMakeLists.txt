file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
clrscope_unit_test(periods SOURCES ${sources} USES clrscope_periods clrscope_formats)
