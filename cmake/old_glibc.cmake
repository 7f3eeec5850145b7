# Links the agents so that they load with glibc 2.17, whichever one they are built with.
#
# The linker gives a function its newest version. For those that glibc has since moved into libc.so.6, it meets a stub
# of their old library first, with their old version. src/old_glibc supplies what 2.17 did not have at all.

if(NOT CLRSCOPE_RID MATCHES "^linux-(x64|arm64)$" OR CLRSCOPE_SANITIZE)
    return()
endif()

# _clrscope_stub(NAME SOVERSION [VERSION FUNCTION...]...) makes the target stub_NAME, which is only ever linked against.
function(_clrscope_stub name soversion)
    foreach(word IN LISTS ARGN)
        if(NOT word MATCHES "^GLIBC_")
            string(APPEND source "void ${word}(void) {}\n")
            list(APPEND functions_${version} ${word})
        elseif(CLRSCOPE_PROCESSOR STREQUAL arm64)
            set(version GLIBC_2.17)  # its first
        else()
            set(version ${word})
        endif()
        list(APPEND versions ${version})
    endforeach()
    list(REMOVE_DUPLICATES versions)
    foreach(version IN LISTS versions)
        string(APPEND script "${version} { ${functions_${version}}; };\n")
    endforeach()

    set(folder ${PROJECT_BINARY_DIR}/stubs)
    file(CONFIGURE OUTPUT ${folder}/${name}.c CONTENT "${source}")
    file(CONFIGURE OUTPUT ${folder}/${name}.versions CONTENT "${script}")
    add_library(stub_${name} SHARED ${folder}/${name}.c)
    target_link_options(stub_${name} PRIVATE -nostdlib LINKER:--version-script=${folder}/${name}.versions)
    set_target_properties(stub_${name} PROPERTIES OUTPUT_NAME ${name} SOVERSION ${soversion}
        LIBRARY_OUTPUT_DIRECTORY ${folder} LINK_DEPENDS ${folder}/${name}.versions
        C_VISIBILITY_PRESET default EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
endfunction()

_clrscope_stub(dl 2 GLIBC_2.2.5 dladdr dlclose dlerror dlopen dlsym)
_clrscope_stub(pthread 0
    GLIBC_2.2.5 __pthread_key_create pthread_attr_getstack pthread_attr_setstacksize pthread_create pthread_detach
        pthread_getattr_np pthread_getcpuclockid pthread_getspecific pthread_join pthread_key_create pthread_key_delete
        pthread_mutex_timedlock pthread_mutex_trylock pthread_once pthread_rwlock_rdlock pthread_rwlock_unlock
        pthread_rwlock_wrlock pthread_setspecific pthread_sigmask
    GLIBC_2.12 pthread_getname_np pthread_setname_np)

# Objects, because the linker would be past an archive when it reads the C++ runtime.
add_library(old_glibc_throws OBJECT src/old_glibc/find_object.cpp)
add_library(old_glibc_calls OBJECT src/old_glibc/file_status.cpp src/old_glibc/threads.cpp)
add_library(old_glibc_random OBJECT src/old_glibc/random.cpp)  # for portable_tool.cmake
set_target_properties(old_glibc_throws old_glibc_calls PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src)

# _clrscope_link_for_old_glibc(TARGET) is for a library with the C++ runtime in it.
function(_clrscope_link_for_old_glibc target)
    # The C++ runtime comes last, and must find the stubs even if nothing before it has used them.
    target_link_libraries(${target} PRIVATE old_glibc_throws old_glibc_calls
        -Wl,--push-state,--no-as-needed stub_dl stub_pthread -Wl,--pop-state)
    set_target_properties(${target} PROPERTIES SKIP_BUILD_RPATH ON)
endfunction()

foreach(agent clrscope-agent clrscope-loader mono-profiler-clrscope mono-profiler-clrscope_loader)
    if(TARGET ${agent})
        _clrscope_link_for_old_glibc(${agent})
    endif()
endforeach()
if(CLRSCOPE_HAS_MONO)
    target_link_libraries(clrscope-mono-host PRIVATE stub_dl)
    set_target_properties(clrscope-mono-host PROPERTIES SKIP_BUILD_RPATH ON)
endif()
