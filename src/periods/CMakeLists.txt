file(GLOB sources CONFIGURE_DEPENDS *.cpp)
clrscope_component(periods SOURCES ${sources} USES clrscope_target clrscope_compiled_fmt)
