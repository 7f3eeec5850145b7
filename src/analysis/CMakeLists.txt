file(GLOB sources CONFIGURE_DEPENDS *.cpp findings/*.cpp)
clrscope_component(analysis SOURCES ${sources} USES clrscope_profile clrscope_compiled_fmt)
