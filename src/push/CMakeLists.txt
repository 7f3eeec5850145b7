clrscope_platform_sources(for_platform .)
clrscope_component(push
    SOURCES courier.cpp credentials.cpp pusher.cpp request.cpp series.cpp settings.cpp spool.cpp verdict.cpp
        ${for_platform}
    USES clrscope_formats clrscope::http)
target_include_directories(clrscope_push SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
