// The wrappers of IMetaDataAssemblyImport.
#include "clrscope/metadata_assembly_import.h"

#include <array>

#include "clr/metadata_reading.h"
#include "clrscope/com/metadata_assembly.h"

namespace clrscope {

using namespace clr;
using namespace com;

namespace {

// Reads the name, version and culture that an assembly and a reference both have. `fill` takes the name's buffer, as
// for read_name, and then the structure that holds the culture's.
template <class Props, class Fill>
Status read_identity(Props& props, Fill fill) {
    return read_name(props.culture, [&](U32 room, U32* length, char16_t* culture) {
        const Status status = read_name(props.name, [&](U32 capacity, U32* count, char16_t* text) {
            AssemblyMetaData data{.locale = culture, .locale_size = room};
            const HResult code = fill(capacity, count, text, &data);
            props.version = data.version;
            *length = data.locale_size;
            return code;
        });
        return status.code();
    });
}

}  // namespace

const Guid& MetaDataAssemblyImport::iid() { return Interface::iid; }

Result<AssemblyToken> MetaDataAssemblyImport::get_assembly_from_scope() const {
    return MetaDataCall(*this).get<AssemblyToken>(&Interface::get_assembly_from_scope);
}

Result<AssemblyProps> MetaDataAssemblyImport::get_assembly_props(AssemblyToken assembly) const {
    AssemblyProps props;
    RawBlob key;
    const Status status = read_identity(props, [&](U32 capacity, U32* count, char16_t* text, auto* data) {
        return raw().call(&Interface::get_assembly_props, assembly, &key.start, &key.size, &props.hash_algorithm, text,
                          capacity, count, data, &props.flags);
    });
    props.public_key = key.read();
    return filled_if(status, props);
}

Result<std::vector<AssemblyRefToken>> MetaDataAssemblyImport::enum_assembly_refs() const {
    return enumerate_tokens<AssemblyRefToken>(*this, &Interface::enum_assembly_refs);
}

Result<AssemblyRefProps> MetaDataAssemblyImport::get_assembly_ref_props(AssemblyRefToken assembly) const {
    AssemblyRefProps props;
    RawBlob key, hash;
    const Status status = read_identity(props, [&](U32 capacity, U32* count, char16_t* text, auto* data) {
        return raw().call(&Interface::get_assembly_ref_props, assembly, &key.start, &key.size, text, capacity, count,
                          data, &hash.start, &hash.size, &props.flags);
    });
    props.public_key_or_token = key.read();
    props.hash = hash.read();
    return filled_if(status, props);
}

Result<std::vector<FileToken>> MetaDataAssemblyImport::enum_files() const {
    return enumerate_tokens<FileToken>(*this, &Interface::enum_files);
}

Result<FileProps> MetaDataAssemblyImport::get_file_props(FileToken file) const {
    FileProps props;
    RawBlob hash;
    const Status status = read_name(props.name, [&](U32 capacity, U32* count, char16_t* text) {
        return raw().call(&Interface::get_file_props, file, text, capacity, count, &hash.start, &hash.size,
                          &props.flags);
    });
    props.hash = hash.read();
    return filled_if(status, props);
}

Result<std::vector<ExportedTypeToken>> MetaDataAssemblyImport::enum_exported_types() const {
    return enumerate_tokens<ExportedTypeToken>(*this, &Interface::enum_exported_types);
}

Result<ExportedTypeToken> MetaDataAssemblyImport::find_exported_type_by_name(std::string_view name,
                                                                             ExportedTypeToken enclosing) const {
    MetaDataCall call(*this);
    return call.get<ExportedTypeToken>(&Interface::find_exported_type_by_name, call.name(name), enclosing);
}

Result<ExportedTypeProps> MetaDataAssemblyImport::get_exported_type_props(ExportedTypeToken type) const {
    ExportedTypeProps props;
    const Status status = read_name(props.name, [&](U32 capacity, U32* count, char16_t* text) {
        return raw().call(&Interface::get_exported_type_props, type, text, capacity, count, &props.implementation,
                          &props.type_hint, &props.attributes);
    });
    return filled_if(status, props);
}

Result<std::vector<ManifestResourceToken>> MetaDataAssemblyImport::enum_manifest_resources() const {
    return enumerate_tokens<ManifestResourceToken>(*this, &Interface::enum_manifest_resources);
}

Result<ManifestResourceToken> MetaDataAssemblyImport::find_manifest_resource_by_name(std::string_view name) const {
    MetaDataCall call(*this);
    return call.get<ManifestResourceToken>(&Interface::find_manifest_resource_by_name, call.name(name));
}

Result<ManifestResourceProps> MetaDataAssemblyImport::get_manifest_resource_props(
    ManifestResourceToken resource) const {
    ManifestResourceProps props;
    const Status status = read_name(props.name, [&](U32 capacity, U32* count, char16_t* text) {
        return raw().call(&Interface::get_manifest_resource_props, resource, text, capacity, count,
                          &props.implementation, &props.offset, &props.flags);
    });
    return filled_if(status, props);
}

Result<std::vector<MetaDataAssemblyImport>> MetaDataAssemblyImport::find_assemblies_by_name(
    std::string_view app_base, std::string_view private_bin, std::string_view name) const {
    MetaDataCall call(*this);
    const auto path = [&](std::string_view text) { return text.empty() ? nullptr : call.name(text); };
    std::array<Object*, 256> found{};
    U32 count = 0;
    const Status status = call.run(&Interface::find_assemblies_by_name, path(app_base), path(private_bin),
                                   call.name(name), found.data(), U32{found.size()}, &count);
    if (!status) return status.error();
    std::vector<MetaDataAssemblyImport> assemblies;
    for (Object* assembly : found) {
        if (assembly) assemblies.emplace_back(ComPtr<Interface>::adopt(assembly));
    }
    if (count > found.size()) return HResult::too_big;
    return assemblies;
}

void MetaDataAssemblyImport::close_enum(MetaDataEnum& enumeration) const {
    raw().call(&Interface::close_enum, std::exchange(*enumeration.handle(), {}));
}

}  // namespace clrscope
