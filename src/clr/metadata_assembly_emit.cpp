// The wrappers of IMetaDataAssemblyEmit.
#include "clrscope/metadata_assembly_emit.h"

#include "clr/metadata_call.h"
#include "clrscope/com/metadata_assembly.h"

namespace clrscope {

using namespace clr;
using namespace com;

namespace {

constexpr TokenKinds type_homes{TokenKind::file, TokenKind::assembly_ref, TokenKind::exported_type};
constexpr TokenKinds resource_homes{TokenKind::file, TokenKind::assembly_ref};

// The runtime only reads the culture here.
AssemblyMetaData version_and_culture(AssemblyVersion version, const char16_t* culture) {
    return {.version = version, .locale = const_cast<char16_t*>(culture)};
}

const std::uint8_t* bytes_or_unchanged(const std::optional<Blob>& blob) {
    return blob ? MetaDataCall::bytes(*blob) : nullptr;
}

}  // namespace

const Guid& MetaDataAssemblyEmit::iid() { return Interface::iid; }

Result<AssemblyToken> MetaDataAssemblyEmit::define_assembly(const AssemblyProps& props) const {
    MetaDataCall call(*this);
    call.require(!props.name.empty());
    const auto data = version_and_culture(props.version, call.name(props.culture));
    return call.get<AssemblyToken>(&Interface::define_assembly, props.public_key.data(), call.size(props.public_key),
                                   props.hash_algorithm, call.name(props.name), &data, props.flags);
}

Status MetaDataAssemblyEmit::set_assembly_props(AssemblyToken assembly, const AssemblyProps& props) const {
    MetaDataCall call(*this);
    call.require(!props.name.empty());
    const auto data = version_and_culture(props.version, call.name(props.culture));
    return call.run(&Interface::set_assembly_props, call.row(assembly), MetaDataCall::bytes(props.public_key),
                    call.size(props.public_key), props.hash_algorithm, call.name(props.name), &data, props.flags);
}

Result<AssemblyRefToken> MetaDataAssemblyEmit::define_assembly_ref(const AssemblyRefProps& props) const {
    MetaDataCall call(*this);
    call.require(!props.name.empty());
    const auto data = version_and_culture(props.version, call.name(props.culture));
    return call.get<AssemblyRefToken>(&Interface::define_assembly_ref, props.public_key_or_token.data(),
                                      call.size(props.public_key_or_token), call.name(props.name), &data,
                                      props.hash.data(), call.size(props.hash), props.flags);
}

Status MetaDataAssemblyEmit::set_assembly_ref_props(AssemblyRefToken assembly,
                                                    const AssemblyRefChanges& changes) const {
    constexpr AssemblyVersion unchanged{0xffff, 0xffff, 0xffff, 0xffff};
    MetaDataCall call(*this);
    const auto data = version_and_culture(changes.version.value_or(unchanged), call.name_or_null(changes.culture));
    return call.run(
        &Interface::set_assembly_ref_props, call.row(assembly), bytes_or_unchanged(changes.public_key_or_token),
        call.size(changes.public_key_or_token.value_or(Blob())), call.name_or_null(changes.name), &data,
        bytes_or_unchanged(changes.hash), call.size(changes.hash.value_or(Blob())), or_unchanged(changes.flags));
}

Result<FileToken> MetaDataAssemblyEmit::define_file(const FileProps& props) const {
    MetaDataCall call(*this);
    return call.get<FileToken>(&Interface::define_file, call.name(props.name), props.hash.data(), call.size(props.hash),
                               props.flags);
}

Status MetaDataAssemblyEmit::set_file_props(FileToken file, const FileChanges& changes) const {
    MetaDataCall call(*this);
    return call.run(&Interface::set_file_props, call.row(file), bytes_or_unchanged(changes.hash),
                    call.size(changes.hash.value_or(Blob())), or_unchanged(changes.flags));
}

Result<ExportedTypeToken> MetaDataAssemblyEmit::define_exported_type(const ExportedTypeProps& props) const {
    MetaDataCall call(*this);
    return call.get<ExportedTypeToken>(&Interface::define_exported_type, call.name(props.name),
                                       call.row(props.implementation, type_homes), props.type_hint, props.attributes);
}

Status MetaDataAssemblyEmit::set_exported_type_props(ExportedTypeToken type, const ExportedTypeChanges& changes) const {
    MetaDataCall call(*this);
    return call.run(&Interface::set_exported_type_props, call.row(type),
                    changes.implementation ? call.row(*changes.implementation, type_homes) : Token(),
                    changes.type_hint.value_or(TypeDefToken{}), or_unchanged(changes.attributes));
}

Result<ManifestResourceToken> MetaDataAssemblyEmit::define_manifest_resource(const ManifestResourceProps& props) const {
    MetaDataCall call(*this);
    return call.get<ManifestResourceToken>(&Interface::define_manifest_resource, call.name(props.name),
                                           call.row_or_nil(props.implementation, resource_homes), props.offset,
                                           props.flags);
}

Status MetaDataAssemblyEmit::set_manifest_resource_props(ManifestResourceToken resource,
                                                         const ManifestResourceChanges& changes) const {
    MetaDataCall call(*this);
    return call.run(&Interface::set_manifest_resource_props, call.row(resource),
                    changes.implementation ? call.row(*changes.implementation, resource_homes) : Token(),
                    or_unchanged(changes.offset), or_unchanged(changes.flags));
}

}  // namespace clrscope
