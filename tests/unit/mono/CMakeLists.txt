find_package(PkgConfig REQUIRED)
pkg_check_modules(mono REQUIRED mono-2)

clrscope_unit_test(mono SOURCES mono_api_test.cpp USES clrscope::mono)
target_include_directories(mono_test SYSTEM PRIVATE ${mono_INCLUDE_DIRS})
