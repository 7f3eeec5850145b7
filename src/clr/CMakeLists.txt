clrscope_component(clr
    SOURCES barrier.cpp callback_object.cpp callback_table.cpp class_factory.cpp guid.cpp hresult.cpp
            imported_names.cpp log.cpp metadata_import.cpp runtime.cpp text.cpp
    USES clrscope_metadata)
target_include_directories(clrscope_clr PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_features(clrscope_clr PUBLIC cxx_std_20)
add_library(clrscope::clrscope ALIAS clrscope_clr)
