// Adds to a loaded module's manifest and changes it, through IMetaDataAssemblyEmit.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "clrscope/metadata_assembly_props.h"
#include "clrscope/metadata_scope.h"

namespace clrscope {

namespace com {
struct IMetaDataAssemblyEmit;
}

// In each of these, what is empty stays as it is.
struct AssemblyRefChanges {
    std::optional<std::string> name{};
    std::optional<AssemblyVersion> version{};
    std::optional<std::string> culture{};
    std::optional<Blob> public_key_or_token{};
    std::optional<Blob> hash{};
    std::optional<AssemblyFlags> flags{};
};

struct FileChanges {
    std::optional<Blob> hash{};
    std::optional<FileFlags> flags{};
};

struct ExportedTypeChanges {
    std::optional<Token> implementation{};
    std::optional<TypeDefToken> type_hint{};
    std::optional<TypeAttributes> attributes{};
};

struct ManifestResourceChanges {
    std::optional<Token> implementation{};
    std::optional<std::uint32_t> offset{};
    std::optional<ManifestResourceFlags> flags{};
};

// MetaDataEmit's rules on duplicates and tokens hold here too.
class MetaDataAssemblyEmit : public MetaDataScope<com::IMetaDataAssemblyEmit> {
public:
    using MetaDataScope::MetaDataScope;
    static const Guid& iid();
    static constexpr OpenFlags open_flags = OpenFlags::write;

    Result<AssemblyToken> define_assembly(const AssemblyProps& props) const;
    // The runtime cannot change a part of it. Start from what get_assembly_props gives.
    Status set_assembly_props(AssemblyToken assembly, const AssemblyProps& props) const;

    Result<AssemblyRefToken> define_assembly_ref(const AssemblyRefProps& props) const;
    Status set_assembly_ref_props(AssemblyRefToken assembly, const AssemblyRefChanges& changes) const;

    Result<FileToken> define_file(const FileProps& props) const;
    Status set_file_props(FileToken file, const FileChanges& changes) const;

    Result<ExportedTypeToken> define_exported_type(const ExportedTypeProps& props) const;
    Status set_exported_type_props(ExportedTypeToken type, const ExportedTypeChanges& changes) const;

    Result<ManifestResourceToken> define_manifest_resource(const ManifestResourceProps& props) const;
    Status set_manifest_resource_props(ManifestResourceToken resource, const ManifestResourceChanges& changes) const;
};

}  // namespace clrscope
