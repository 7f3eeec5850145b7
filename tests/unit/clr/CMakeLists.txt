file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
clrscope_unit_test(clr SOURCES ${sources} USES clrscope::clrscope)

# A sanitized archive does not link into a plain library.
if(NOT CLRSCOPE_SANITIZE)
    add_test(NAME clr_package COMMAND ${CMAKE_COMMAND}
        -DBUILD=${PROJECT_BINARY_DIR} -DWORK=${CMAKE_CURRENT_BINARY_DIR}/package
        -DCOMPILER=${CMAKE_CXX_COMPILER} -DNM=${CMAKE_NM} -P ${CMAKE_CURRENT_SOURCE_DIR}/package_test.cmake)
endif()
