clrscope_unit_test(viewer SOURCES category_test.cpp content_test.cpp page_test.cpp USES clrscope_viewer)

add_executable(diff_page diff_page.cpp)
target_link_libraries(diff_page PRIVATE clrscope_viewer)
