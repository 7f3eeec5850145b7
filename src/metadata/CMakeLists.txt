clrscope_component(metadata
    SOURCES
        cursor.cpp describe.cpp display_name.cpp enum_members.cpp generated_name.cpp nesting.cpp pe_image.cpp
        runtime_type_name.cpp schema.cpp signature_parser.cpp table_names.cpp tables.cpp type_lookup.cpp
        type_speller.cpp
    USES clrscope_base)
