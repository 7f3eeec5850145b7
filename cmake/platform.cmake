# What is being built for, and how a component finds its source for that.

string(TOLOWER ${CMAKE_SYSTEM_NAME} CLRSCOPE_SYSTEM)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
    set(CLRSCOPE_PROCESSOR x64)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    set(CLRSCOPE_PROCESSOR arm64)
endif()
if(NOT "${CLRSCOPE_SYSTEM}-${CLRSCOPE_PROCESSOR}" MATCHES "^(linux-x64|linux-arm64|windows-x64)$")
    message(FATAL_ERROR "clrscope is not made for ${CMAKE_SYSTEM_NAME} on ${CMAKE_SYSTEM_PROCESSOR}.")
endif()

# As .NET names it. A tool chain for another C library sets its own.
if(NOT CLRSCOPE_RID)
    string(REPLACE windows win CLRSCOPE_RID ${CLRSCOPE_SYSTEM}-${CLRSCOPE_PROCESSOR})
endif()
string(REGEX MATCH musl CLRSCOPE_MUSL ${CLRSCOPE_RID})
string(COMPARE EQUAL ${CLRSCOPE_RID} linux-x64 CLRSCOPE_HAS_MONO)

# With descriptors, a probe finds its thread's data without calling into the loader. They are arm64's default, and
# musl's loader never allocates in that call.
if(CLRSCOPE_RID STREQUAL linux-x64)
    set(CLRSCOPE_PROBE_OPTIONS -mtls-dialect=gnu2)
endif()

# clrscope_platform_sources(VARIABLE FOLDER...) lists what those folders hold for this system, processor and C library.
function(clrscope_platform_sources variable)
    foreach(folder IN LISTS ARGN)
        foreach(platform ${CLRSCOPE_SYSTEM} ${CLRSCOPE_PROCESSOR} ${CLRSCOPE_SYSTEM}-${CLRSCOPE_PROCESSOR}
                ${CLRSCOPE_MUSL})
            list(APPEND patterns ${folder}/${platform}/*.cpp)
        endforeach()
    endforeach()
    file(GLOB found CONFIGURE_DEPENDS ${patterns})
    set(${variable} ${found} PARENT_SCOPE)
endfunction()
