clrscope_component(target
    SOURCES
        agent_files.cpp attach.cpp diagnostics.cpp discovery.cpp launch.cpp recorder.cpp session.cpp signals.cpp
    USES clrscope_channel clrscope_symbols clrscope::clrscope)
target_compile_definitions(clrscope_target PRIVATE CLRSCOPE_AGENT_FOLDER="${CLRSCOPE_AGENT_FOLDER}")
