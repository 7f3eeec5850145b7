# Installs the library from BUILD into WORK, moves it, and builds a profiler against it with COMPILER.

function(run)
    execute_process(COMMAND ${ARGV} OUTPUT_VARIABLE output ECHO_OUTPUT_VARIABLE COMMAND_ERROR_IS_FATAL ANY)
    set(output "${output}" PARENT_SCOPE)
endfunction()

file(REMOVE_RECURSE ${WORK})
run(${CMAKE_COMMAND} --install ${BUILD} --component library --prefix ${WORK}/installed)
file(RENAME ${WORK}/installed ${WORK}/moved)
run(${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR}/package -B ${WORK}/build -G Ninja
    -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_PREFIX_PATH=${WORK}/moved)
run(${CMAKE_COMMAND} --build ${WORK}/build)

run(${NM} --dynamic --defined-only --format=just-symbols ${WORK}/build/liboutside.so)
if(NOT output STREQUAL "DllGetClassObject\ncalled_from_csharp\n")
    message(FATAL_ERROR "it does not export just what it was asked to")
endif()
