# Turns the files of web/ into a header. It runs while configuring, so that linters find the header without a build.

function(read_web_file name variable)
    set(path ${CMAKE_CURRENT_SOURCE_DIR}/web/${name})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} text)
    set(${variable} "${text}" PARENT_SCOPE)
endfunction()

# embed_page(HEADER MODULE...) joins the modules, in this order, into one: a page opened from disk cannot import.
# They then share a scope, so their top-level names must differ, and an import may not rename.
function(embed_page header)
    set(script "")
    foreach(name IN LISTS ARGN)
        read_web_file(${name} module)
        string(REGEX REPLACE "\nimport {[^}]*} from \"[^\"]*\";" "" module "${module}")
        string(REPLACE "\nexport " "\n" module "${module}")
        string(APPEND script "${module}\n")
    endforeach()
    read_web_file(style.css style)
    read_web_file(body.html body)

    set(text "#pragma once\n#include <string_view>\nnamespace clrscope::viewer::embedded {\nusing namespace std::literals;\n")
    foreach(part script style body)
        string(APPEND text "constexpr auto ${part} = R\"embedded(${${part}})embedded\"sv;\n")
    endforeach()
    foreach(part script style)
        string(SHA256 hash "${${part}}")
        string(REGEX REPLACE "(..)" "\\\\x\\1" hash ${hash})
        string(APPEND text "constexpr auto ${part}_hash = \"${hash}\"sv;\n")
    endforeach()
    file(WRITE ${header}.new "${text}}\n")
    file(COPY_FILE ${header}.new ${header} ONLY_IF_DIFFERENT)
endfunction()
