find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

# What the commands print, apart from the argument parser so that tests can link it.
clrscope_component(cli
    SOURCES
        terminal.cpp
    USES
        clrscope_base
        fmt::fmt-header-only
        nlohmann_json::nlohmann_json
)

add_executable(clrscope
    main.cpp
)
target_link_libraries(clrscope PRIVATE
    clrscope_cli
    CLI11::CLI11
)
set_target_properties(clrscope PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS clrscope RUNTIME DESTINATION bin)
