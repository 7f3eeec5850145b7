clrscope_component(callchain
    SOURCES
        assembly.cpp
        chains.cpp
        check.cpp
        export.cpp
        exported_names.cpp
        names.cpp
        read.cpp
        references.cpp
        resolve.cpp
        write.cpp
    USES clrscope_formats clrscope_metadata clrscope_compiled_fmt nlohmann_json::nlohmann_json)
