clrscope_component(metadata
    SOURCES
        cursor.cpp describe.cpp display_name.cpp generated_name.cpp nesting.cpp pe_image.cpp schema.cpp
        signature_parser.cpp table_names.cpp tables.cpp type_speller.cpp
    USES clrscope_base)
