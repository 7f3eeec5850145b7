find_package(tl-expected REQUIRED)
find_package(Threads REQUIRED)

clrscope_component(base
    SOURCES duration.cpp failure.cpp file.cpp local_socket.cpp process.cpp
    USES $<BUILD_INTERFACE:tl::expected> Threads::Threads)
target_compile_definitions(clrscope_base PUBLIC $<BUILD_INTERFACE:CLRSCOPE_VERSION="${PROJECT_VERSION}">)
