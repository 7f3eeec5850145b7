# Only for clang-tidy, which reads the examples as one file. Each is a project of its own, built from its own folder.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(examples_for_lint OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(examples_for_lint PRIVATE clrscope::clrscope clrscope::mono)
# Gives each entry point another name.
set_target_properties(examples_for_lint PROPERTIES UNITY_BUILD ON UNITY_BUILD_UNIQUE_ID EXAMPLE_ID)
target_compile_definitions(examples_for_lint PRIVATE DllGetClassObject=EXAMPLE_ID)
