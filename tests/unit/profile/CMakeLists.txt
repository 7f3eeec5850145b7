file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
clrscope_unit_test(profile
    SOURCES ${sources}
    USES clrscope_profile ${CMAKE_DL_LIBS})

# One test names a function of this very program from its file.
set(build_id 0123456789abcdef0123456789abcdef01234567)
target_link_options(profile_test PRIVATE -pie LINKER:--build-id=0x${build_id})
target_compile_definitions(profile_test PRIVATE
    CLRSCOPE_THIS_PROGRAM="$<TARGET_FILE:profile_test>" CLRSCOPE_THIS_BUILD_ID="${build_id}")
