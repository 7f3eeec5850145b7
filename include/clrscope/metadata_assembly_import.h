// Reads a loaded module's manifest through IMetaDataAssemblyImport.
#pragma once

#include <string_view>
#include <vector>

#include "clrscope/metadata_assembly_props.h"
#include "clrscope/metadata_enum.h"
#include "clrscope/metadata_scope.h"

namespace clrscope {

namespace com {
struct IMetaDataAssemblyImport;
}

// Blobs point into the module's metadata: use them while this object lives, and copy what you keep.
class MetaDataAssemblyImport : public MetaDataScope<com::IMetaDataAssemblyImport> {
public:
    using MetaDataScope::MetaDataScope;
    static const Guid& iid();
    static constexpr OpenFlags open_flags = OpenFlags::read;

    Result<AssemblyToken> get_assembly_from_scope() const;
    Result<AssemblyProps> get_assembly_props(AssemblyToken assembly) const;

    Result<std::vector<AssemblyRefToken>> enum_assembly_refs() const;
    Result<AssemblyRefProps> get_assembly_ref_props(AssemblyRefToken assembly) const;

    Result<std::vector<FileToken>> enum_files() const;
    Result<FileProps> get_file_props(FileToken file) const;

    Result<std::vector<ExportedTypeToken>> enum_exported_types() const;
    Result<ExportedTypeToken> find_exported_type_by_name(std::string_view name, ExportedTypeToken enclosing = {}) const;
    Result<ExportedTypeProps> get_exported_type_props(ExportedTypeToken type) const;

    Result<std::vector<ManifestResourceToken>> enum_manifest_resources() const;
    Result<ManifestResourceToken> find_manifest_resource_by_name(std::string_view name) const;
    Result<ManifestResourceProps> get_manifest_resource_props(ManifestResourceToken resource) const;

    // Only .NET Framework implements it.
    Result<std::vector<MetaDataAssemblyImport>> find_assemblies_by_name(std::string_view app_base,
                                                                        std::string_view private_bin,
                                                                        std::string_view name) const;

    // MetaDataImport counts and resets these enumerations too.
    void close_enum(MetaDataEnum& enumeration) const;
};

}  // namespace clrscope
