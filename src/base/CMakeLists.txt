find_package(Threads REQUIRED)

clrscope_platform_sources(for_platform .)
clrscope_component(base
    SOURCES command_line.cpp duration.cpp failure.cpp file.cpp glob.cpp hresult.cpp process.cpp ${for_platform}
    USES $<BUILD_INTERFACE:tl::expected> Threads::Threads $<$<PLATFORM_ID:Windows>:ntdll>)
target_compile_definitions(clrscope_base PUBLIC $<BUILD_INTERFACE:CLRSCOPE_VERSION="${PROJECT_VERSION}">)
# Results and signatures are public types that the components below src/clr use too.
target_include_directories(clrscope_base PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
