clrscope_platform_sources(for_platform .)
clrscope_component(channel
    SOURCES channel.cpp doors.cpp settings.cpp ${for_platform}
    USES clrscope_recording)
