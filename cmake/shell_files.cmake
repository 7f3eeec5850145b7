# The man page and the completions, which the tool prints. A cross build cannot run its own; packages take these.

if(CMAKE_CROSSCOMPILING OR CLRSCOPE_SANITIZE OR WIN32)
    return()
endif()

# _clrscope_printed(FILE ARGUMENT...) makes and installs share/FILE.
function(_clrscope_printed file)
    cmake_path(GET file PARENT_PATH folder)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/${folder})
    add_custom_command(TARGET clrscope POST_BUILD COMMAND clrscope ${ARGN} > ${PROJECT_BINARY_DIR}/share/${file} VERBATIM)
    install(FILES ${PROJECT_BINARY_DIR}/share/${file} DESTINATION share/${folder})
endfunction()

_clrscope_printed(man/man1/clrscope.1 manual)
_clrscope_printed(bash-completion/completions/clrscope completion bash)
_clrscope_printed(zsh/site-functions/_clrscope completion zsh)
_clrscope_printed(fish/vendor_completions.d/clrscope.fish completion fish)
