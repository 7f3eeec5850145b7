clrscope_component(channel
    SOURCES channel.cpp rendezvous.cpp settings.cpp
    USES clrscope_recording)
