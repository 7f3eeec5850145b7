clrscope_component(il
    SOURCES
        blocks.cpp body.cpp call_shape.cpp decode.cpp encode.cpp fat_body.cpp instruction.cpp listing.cpp opcodes.cpp
        problem.cpp stack_depth.cpp wrap.cpp
    USES clrscope_metadata)
