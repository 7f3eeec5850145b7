# In the order that includes point: a component uses only those above it.
set(components base metadata clr recording channel agent symbols target profile analysis formats cli)
foreach(component IN LISTS components)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${component}/CMakeLists.txt)
        add_subdirectory(${component})
    endif()
endforeach()
