clrscope_component(metadata
    SOURCES display_name.cpp generated_name.cpp
    USES clrscope_base)
