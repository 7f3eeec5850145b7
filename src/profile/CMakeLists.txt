clrscope_component(profile
    SOURCES build_processes.cpp filter.cpp from_recording.cpp live_profile.cpp metric.cpp process_import.cpp profile.cpp stack_index.cpp
    USES clrscope_base clrscope_metadata clrscope_recording clrscope_symbols)
