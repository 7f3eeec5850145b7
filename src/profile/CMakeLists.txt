file(GLOB sources CONFIGURE_DEPENDS *.cpp)
clrscope_component(profile
    SOURCES ${sources}
    USES clrscope_base clrscope_metadata clrscope_recording clrscope_symbols)
