# The libraries that are only headers, and so serve every target, and then the one for HTTP.

# A cross compiler must not see the rest of this machine's headers, so it gets a folder of links to these.
function(clrscope_header_library package target folder)
    if(NOT CMAKE_CROSSCOMPILING)
        find_package(${package} REQUIRED GLOBAL)
        return()
    endif()
    clrscope_header_folder(headers ${folder})
    add_library(${target} INTERFACE IMPORTED GLOBAL)
    target_include_directories(${target} INTERFACE ${headers})
    target_compile_definitions(${target} INTERFACE ${ARGN})
endfunction()

# clrscope_header_folder(VARIABLE NAME) gives a folder that holds the folder of headers NAME.
function(clrscope_header_folder variable name)
    find_path(CLRSCOPE_HEADERS_${name} ${name} PATHS /usr/include NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH REQUIRED)
    set(folder ${CLRSCOPE_HEADERS_${name}})
    if(CMAKE_CROSSCOMPILING)
        set(folder ${PROJECT_BINARY_DIR}/headers)
        file(MAKE_DIRECTORY ${folder})
        file(CREATE_LINK ${CLRSCOPE_HEADERS_${name}}/${name} ${folder}/${name} SYMBOLIC)
    endif()
    set(${variable} ${folder} PARENT_SCOPE)
endfunction()

clrscope_header_library(tl-expected tl::expected tl)
clrscope_header_folder(FMT_INCLUDE_DIR fmt)
clrscope_header_library(nlohmann_json nlohmann_json::nlohmann_json nlohmann)
clrscope_header_library(CLI11 CLI11::CLI11 CLI)
clrscope_header_folder(PROTOZERO_INCLUDE_DIR protozero)

include(${CMAKE_CURRENT_LIST_DIR}/http.cmake)
