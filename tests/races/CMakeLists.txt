# `scripts/test races` builds it with ThreadSanitizer. Other builds only declare it, for the linters.
add_executable(races_test EXCLUDE_FROM_ALL engines_test.cpp inlining_gate_test.cpp mock_runtime.cpp mock_tool.cpp)
target_link_libraries(races_test PRIVATE clrscope_engines GTest::gtest)

# The engines take only these of the library, whose other files would be a quarter of that build.
if(CLRSCOPE_SANITIZE STREQUAL thread)
    set(library ${PROJECT_SOURCE_DIR}/src/clr)
    set_property(TARGET clrscope_clr PROPERTY SOURCES ${library}/signature.cpp ${library}/text.cpp)
endif()
