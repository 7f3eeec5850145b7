file(GLOB sources CONFIGURE_DEPENDS *.cpp)
clrscope_component(clr SOURCES ${sources} USES clrscope_il clrscope_metadata)
target_compile_features(clrscope_clr PUBLIC cxx_std_20)
add_library(clrscope::clrscope ALIAS clrscope_clr)
