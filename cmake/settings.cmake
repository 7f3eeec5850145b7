# Compiler settings, output folders and the function that declares a component.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# Components are linked into the agent, a shared library that exports only its entry points.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(NOT WIN32)
    add_compile_options(-ffunction-sections -fdata-sections)
endif()
if(WIN32)
    # Windows 10 and Server 2016, without the macros min, max and ERROR.
    add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX NOGDI UNICODE)
endif()
if(CLRSCOPE_SANITIZE STREQUAL thread)
    add_compile_options(-fsanitize=thread)
    add_link_options(-fsanitize=thread -fuse-ld=lld)
elseif(CLRSCOPE_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
    add_link_options(-fsanitize=address,undefined)
    # Only to build sooner.
    add_compile_options(-fsanitize-ignorelist=${CMAKE_CURRENT_LIST_DIR}/sanitizer-ignorelist.txt
        -fsanitize-address-outline-instrumentation)
    add_link_options(-fuse-ld=lld)
endif()

# The build tree has the installed layout, so the tool finds its agent the same way in both.
set(CLRSCOPE_AGENT_FOLDER lib/clrscope/${CLRSCOPE_RID})

# clrscope_component(NAME SOURCES ... USES ...) makes the static library clrscope_NAME.
function(clrscope_component name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
    add_library(clrscope_${name} STATIC ${arg_SOURCES})
    target_include_directories(clrscope_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
    target_link_libraries(clrscope_${name} PUBLIC ${arg_USES})
endfunction()
