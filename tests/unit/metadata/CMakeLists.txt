# The SDK's compilers are run directly: a project file would add MSBuild's seconds to each of these small programs.
find_program(DOTNET dotnet HINTS ENV DOTNET_ROOT REQUIRED)
execute_process(COMMAND ${DOTNET} --list-sdks OUTPUT_VARIABLE sdks COMMAND_ERROR_IS_FATAL ANY)
if(NOT sdks MATCHES "([^\n ]+) \\[([^\n]+)\\]\n$")
    message(FATAL_ERROR "${DOTNET} has no SDK. Run scripts/test, which installs one.")
endif()
set(sdk ${CMAKE_MATCH_2}/${CMAKE_MATCH_1})
file(GLOB packs ${CMAKE_MATCH_2}/../packs/Microsoft.NETCore.App.Ref/*/ref/*)
list(SORT packs COMPARE NATURAL)
list(GET packs -1 pack)

set(references Microsoft.VisualBasic.Core System.Collections System.Collections.Immutable System.Console System.Linq
    System.Reflection.Metadata System.Runtime System.Runtime.InteropServices)
list(TRANSFORM references REPLACE ".+" "-r:${pack}/\\0.dll")

function(compile_assembly compiler source assembly)
    add_custom_command(OUTPUT ${assembly}
        COMMAND ${DOTNET} ${sdk}/Roslyn/bincore/${compiler}.dll -nologo -noconfig -nostdlib -optimize -deterministic
            -warnaserror ${references} ${ARGN} -out:${assembly} ${CMAKE_CURRENT_SOURCE_DIR}/programs/${source}
        DEPENDS programs/${source}
        VERBATIM)
endfunction()

compile_assembly(csc Shop.cs Shop.dll -unsafe -debug:portable)
compile_assembly(csc Shop.cs ShopWithPdb.dll -unsafe -debug:embedded)
compile_assembly(vbc Basic.vb Basic.dll -target:library -vbruntime* -define:_MYTYPE=\"Empty\")
compile_assembly(csc Listing.cs Listing.dll -nullable:enable)
add_custom_target(metadata_test_assemblies DEPENDS Shop.dll ShopWithPdb.dll Basic.dll Listing.dll)

clrscope_unit_test(metadata
    SOURCES damage_test.cpp display_name_test.cpp listing_test.cpp pe_image_test.cpp runtime_type_name_test.cpp signature_test.cpp
        signature_writer_test.cpp source_names_test.cpp tables_test.cpp
    USES clrscope::clrscope)
add_dependencies(metadata_test metadata_test_assemblies)
target_compile_definitions(metadata_test PRIVATE
    DOTNET="${DOTNET}" DOTNET_SDK="${sdk}" ASSEMBLY_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
