find_package(ZLIB REQUIRED)

clrscope_component(formats
    SOURCES
        chromium.cpp folded.cpp format.cpp hot.cpp json_string.cpp line_writer.cpp load.cpp pprof.cpp pprof_writer.cpp
        runtime_tracks.cpp speedscope.cpp speedscope_import.cpp speedscope_reader.cpp spelled_names.cpp trace_events.cpp
    USES clrscope_analysis clrscope::clrscope clrscope_compiled_fmt nlohmann_json::nlohmann_json ZLIB::ZLIB)
target_include_directories(clrscope_formats SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
