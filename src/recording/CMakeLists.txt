# The agent may need only the C library, so zlib is linked statically.
set(ZLIB_USE_STATIC_LIBS ON)
find_package(ZLIB REQUIRED)

clrscope_component(recording
    SOURCES decoder.cpp encoder.cpp reader.cpp record_decoder.cpp writer.cpp
    USES clrscope_base ZLIB::ZLIB)
