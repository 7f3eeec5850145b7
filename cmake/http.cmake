# What the tool pushes with. clrscope::http is WinHTTP or libcurl.
#
# clrscope::carried_curl is for a tool that may not need a shared libcurl, and the thirty libraries behind it. It is the
# archives of libcurl and OpenSSL, without the libraries for protocols that the tool never asks for.

add_library(clrscope::http INTERFACE IMPORTED GLOBAL)
if(WIN32)
    target_link_libraries(clrscope::http INTERFACE winhttp)
    return()
elseif(CLRSCOPE_MUSL)
    return()  # see static_tool.cmake
endif()

# Where a distribution has no archive, only a target that carries it fails.
find_library(CLRSCOPE_CURL_ARCHIVE libcurl.a)
execute_process(COMMAND ${CMAKE_NM} --undefined-only ${CLRSCOPE_CURL_ARCHIVE} OUTPUT_VARIABLE curl_needs ERROR_QUIET)
string(REGEX MATCHALL " (gss_|GSS_|ldap_|ber_|libssh2_|RTMP_|nghttp2_|idn2_|psl_|Brotli|ZSTD_)[A-Za-z0-9_]+"
    curl_does_without "${curl_needs}")
list(REMOVE_DUPLICATES curl_does_without)
list(TRANSFORM curl_does_without REPLACE " (.+)" "LINKER:--defsym=\\1=clrscope_left_out_of_curl")
add_library(clrscope::carried_curl INTERFACE IMPORTED GLOBAL)
add_library(left_out_of_curl STATIC EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/src/push/carried/left_out.cpp)
target_link_options(clrscope::carried_curl INTERFACE ${curl_does_without})
target_link_libraries(clrscope::carried_curl INTERFACE left_out_of_curl -l:libcurl.a -l:libssl.a -l:libcrypto.a -lz)

if(CMAKE_CROSSCOMPILING)
    find_path(CLRSCOPE_CURL_HEADERS curl/curl.h REQUIRED)
    target_include_directories(clrscope::http INTERFACE ${CLRSCOPE_CURL_HEADERS})
    target_link_libraries(clrscope::http INTERFACE clrscope::carried_curl)
else()
    find_package(CURL REQUIRED GLOBAL)
    target_link_libraries(clrscope::http INTERFACE CURL::libcurl)
endif()
