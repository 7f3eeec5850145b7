set(ZLIB_USE_STATIC_LIBS ON)
find_package(ZLIB REQUIRED)

include(embed.cmake)
embed_page(${CMAKE_CURRENT_BINARY_DIR}/include/viewer/embedded.h
    dom.js quantities.js names.js categories.js metrics.js content.js tree.js sums.js lines.js search.js boxes.js view.js
    scene.js palette.js tooltip.js flame_painter.js flame.js strips_painter.js activity_rows.js thread_rows.js strips.js
    cells.js table.js neighbours.js findings.js controls.js legend.js keys.js main.js)

clrscope_component(viewer
    SOURCES activity.cpp bins.cpp category.cpp content.cpp lanes.cpp named_stacks.cpp packing.cpp page.cpp sites.cpp
    USES clrscope_formats clrscope_compiled_fmt ZLIB::ZLIB)
target_include_directories(clrscope_viewer SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/include)
