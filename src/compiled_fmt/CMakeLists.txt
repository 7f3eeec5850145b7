clrscope_component(compiled_fmt SOURCES definitions.cpp)
target_include_directories(clrscope_compiled_fmt SYSTEM PUBLIC ${FMT_INCLUDE_DIR})
