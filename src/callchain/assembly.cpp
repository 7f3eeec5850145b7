// An assembly on disk, with its types indexed by name.
#include "callchain/assembly.h"

#include "metadata/pe_image.h"

namespace clrscope::callchain {

using metadata::Table;
namespace columns = metadata::columns;

Expected<std::unique_ptr<Assembly>> Assembly::parse(Bytes image) {
    if (!text_of(image).starts_with("MZ")) return nullptr;
    const auto pe = metadata::PeImage::parse(image, metadata::Layout::flat);
    if (pe && pe->directory(metadata::Directory::cli_header).size == 0) return nullptr;
    const auto bytes = pe.and_then(&metadata::PeImage::metadata);
    if (!bytes) return fail(bytes.error());

    std::vector<uint8_t> copy(bytes->begin(), bytes->end());
    const auto tables = metadata::Tables::parse(copy);
    auto name = tables.and_then(&metadata::Tables::assembly_name);
    if (!name) return fail(name.error());
    // A moved vector keeps its bytes where the tables see them.
    return std::unique_ptr<Assembly>(new Assembly(std::move(copy), *tables, std::move(*name)));
}

Assembly::Assembly(std::vector<uint8_t> metadata, const metadata::Tables& tables, std::string name)
    : metadata_(std::move(metadata)), names_(tables), name_(std::move(name)) {
    for (uint32_t row = 1; row <= tables.row_count(Table::type_def); ++row) {
        const uint32_t token = token_of(Table::type_def, row);
        const auto type = names_.type_def(token);
        if (type) types_.try_emplace({metadata::row_of(type->enclosing), type->full_name()}, token);
    }
    for (uint32_t row = 1; row <= tables.row_count(Table::exported_type); ++row) {
        const uint32_t home = tables.token(columns::exported_type_home, row);
        if (!tables.has(Table::assembly_ref, home)) continue;
        const metadata::TypeEntry type{std::string(tables.string(columns::exported_type_namespace, row).value_or("")),
                                       std::string(tables.string(columns::exported_type_name, row).value_or(""))};
        forwarded_.try_emplace(type.full_name(),
                               tables.string(columns::assembly_ref_name, metadata::row_of(home)).value_or(""));
    }
}

std::optional<uint32_t> Assembly::find_type(std::span<const std::string> levels) const {
    uint32_t token = 0;
    for (const std::string& level : levels) {
        const auto found = types_.find({metadata::row_of(token), level});
        if (found == types_.end()) return std::nullopt;
        token = found->second;
    }
    return token;
}

std::vector<std::string> Assembly::type_names() const {
    std::vector<std::string> all;
    for (const auto& [place, token] : types_) {
        if (place.first == 0) all.push_back(place.second);
    }
    for (const auto& [type, target] : forwarded_) all.push_back(type);
    return all;
}

const std::string* Assembly::forwarding_target(const std::string& type) const {
    const auto found = forwarded_.find(type);
    return found == forwarded_.end() ? nullptr : &found->second;
}

}  // namespace clrscope::callchain
