clrscope_component(metadata
    SOURCES
        cursor.cpp describe.cpp display_name.cpp generated_name.cpp nesting.cpp pe_image.cpp schema.cpp
        signature_parser.cpp table_names.cpp tables.cpp type_speller.cpp
    USES clrscope_base)
# For the types of a signature. Nothing here calls the library's compiled part.
target_include_directories(clrscope_metadata PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
