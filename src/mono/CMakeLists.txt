clrscope_component(mono
    SOURCES
        api.cpp call_context.cpp callbacks.cpp compiled_locals.cpp handles.cpp image_bytes.cpp options.cpp profiler.cpp
        threads.cpp thrown.cpp
    USES clrscope_clr ${CMAKE_DL_LIBS})
add_library(clrscope::mono ALIAS clrscope_mono)
target_compile_options(clrscope_mono PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-devirtualize-speculatively>)
