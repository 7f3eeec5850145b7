// The slots of IMetaDataAssemblyImport and IMetaDataAssemblyEmit.
#pragma once

#include "clrscope/com/unknown.h"
#include "clrscope/metadata_assembly_props.h"
#include "clrscope/metadata_enum.h"

namespace clrscope::com {

// ASSEMBLYMETADATA. The runtime has no use for the two lists.
struct AssemblyMetaData {
    AssemblyVersion version{};
    char16_t* locale = nullptr;
    U32 locale_size = 0;  // in characters: the room on the way in, and the whole length on the way out
    U32* processors = nullptr;
    U32 processor_count = 0;
    void* systems = nullptr;
    U32 system_count = 0;
};

struct IMetaDataAssemblyImport : IUnknown {
    static constexpr Guid iid{"EE62470B-E94B-424E-9B7C-2F00C9249F93"};
    Method<AssemblyToken, const std::uint8_t**, U32*, AssemblyHashAlgorithm*, char16_t*, U32, U32*, AssemblyMetaData*,
           AssemblyFlags*>
        get_assembly_props;
    Method<AssemblyRefToken, const std::uint8_t**, U32*, char16_t*, U32, U32*, AssemblyMetaData*, const std::uint8_t**,
           U32*, AssemblyFlags*>
        get_assembly_ref_props;
    Method<FileToken, char16_t*, U32, U32*, const std::uint8_t**, U32*, FileFlags*> get_file_props;
    Method<ExportedTypeToken, char16_t*, U32, U32*, Token*, TypeDefToken*, TypeAttributes*> get_exported_type_props;
    Method<ManifestResourceToken, char16_t*, U32, U32*, Token*, U32*, ManifestResourceFlags*>
        get_manifest_resource_props;
    Method<EnumHandle*, AssemblyRefToken*, U32, U32*> enum_assembly_refs;
    Method<EnumHandle*, FileToken*, U32, U32*> enum_files;
    Method<EnumHandle*, ExportedTypeToken*, U32, U32*> enum_exported_types;
    Method<EnumHandle*, ManifestResourceToken*, U32, U32*> enum_manifest_resources;
    Method<AssemblyToken*> get_assembly_from_scope;
    Method<const char16_t*, ExportedTypeToken, ExportedTypeToken*> find_exported_type_by_name;
    Method<const char16_t*, ManifestResourceToken*> find_manifest_resource_by_name;
    MethodReturning<void, EnumHandle> close_enum;
    Method<const char16_t*, const char16_t*, const char16_t*, Object**, U32, U32*> find_assemblies_by_name;
};

struct IMetaDataAssemblyEmit : IUnknown {
    static constexpr Guid iid{"211EF15B-5317-4438-B196-DEC87B887693"};
    Method<const std::uint8_t*, U32, AssemblyHashAlgorithm, const char16_t*, const AssemblyMetaData*, AssemblyFlags,
           AssemblyToken*>
        define_assembly;
    Method<const std::uint8_t*, U32, const char16_t*, const AssemblyMetaData*, const std::uint8_t*, U32, AssemblyFlags,
           AssemblyRefToken*>
        define_assembly_ref;
    Method<const char16_t*, const std::uint8_t*, U32, FileFlags, FileToken*> define_file;
    Method<const char16_t*, Token, TypeDefToken, TypeAttributes, ExportedTypeToken*> define_exported_type;
    Method<const char16_t*, Token, U32, ManifestResourceFlags, ManifestResourceToken*> define_manifest_resource;
    Method<AssemblyToken, const std::uint8_t*, U32, AssemblyHashAlgorithm, const char16_t*, const AssemblyMetaData*,
           AssemblyFlags>
        set_assembly_props;
    Method<AssemblyRefToken, const std::uint8_t*, U32, const char16_t*, const AssemblyMetaData*, const std::uint8_t*,
           U32, AssemblyFlags>
        set_assembly_ref_props;
    Method<FileToken, const std::uint8_t*, U32, FileFlags> set_file_props;
    Method<ExportedTypeToken, Token, TypeDefToken, TypeAttributes> set_exported_type_props;
    Method<ManifestResourceToken, Token, U32, ManifestResourceFlags> set_manifest_resource_props;
};

}  // namespace clrscope::com
