find_package(fmt REQUIRED)

clrscope_component(formats
    SOURCES folded.cpp format.cpp hot.cpp line_writer.cpp load.cpp
    USES clrscope_analysis fmt::fmt-header-only)
