// What a trace needs to know of a loaded assembly: its image, and whose it is.
#include "agent/coreclr/assemblies.h"

#include <algorithm>
#include <array>

#include "base/process.h"

namespace clrscope::agent {

// The runtime has checked the image's headers, and nothing is read that they do not describe.
std::optional<AssemblyImage> image_of(const ModuleInfo2& module) {
    if (module.base_address == 0) return std::nullopt;
    constexpr size_t longest_headers = 4096;
    const auto layout =
        has_flags(module.flags, ModuleFlags::flat_layout) ? metadata::Layout::flat : metadata::Layout::mapped;
    const auto* const start = reinterpret_cast<const uint8_t*>(module.base_address);
    const auto pe = metadata::image_size({start, longest_headers}, layout).and_then([&](size_t size) {
        return metadata::PeImage::parse({start, size}, layout);
    });
    const auto tables = pe.and_then(&metadata::PeImage::metadata).and_then(metadata::Tables::parse);
    if (!tables) return std::nullopt;
    const recording::ModuleRecord record{true, tables->assembly_name().value_or(""),
                                         has_flags(module.flags, ModuleFlags::disk) ? module.name : "",
                                         tables->mvid().value_or(""), pe->pdb_id()};
    return AssemblyImage{*pe, metadata::TableNames(*tables), std::make_shared<recording::ModuleRecord>(record)};
}

bool is_in_shared_framework(const recording::ModuleRecord& assembly) {
    return assembly.path.find("/shared/Microsoft.") != std::string::npos;
}

bool is_part_of_dotnet(const recording::ModuleRecord& assembly, bool has_shared_framework) {
    if (is_in_shared_framework(assembly) || is_in_dotnet_sdk(assembly.path)) return true;
    if (has_shared_framework) return false;
    constexpr std::array families{"System",           "Microsoft.AspNetCore",  "Microsoft.Extensions",
                                  "Microsoft.CSharp", "Microsoft.VisualBasic", "Microsoft.Win32",
                                  "Microsoft.Net",    "Microsoft.JSInterop"};
    return std::ranges::any_of(
        families, [name = assembly.name + '.'](const std::string& family) { return name.starts_with(family + '.'); });
}

std::vector<uint32_t> methods_named(const AssemblyImage& image, std::string_view type, std::string_view method) {
    const metadata::Tables& tables = image.names.tables();
    const std::string_view own_name = type.substr(type.rfind('.') + 1);
    for (uint32_t row = 1; row <= tables.row_count(metadata::Table::type_def); ++row) {
        if (tables.string(metadata::columns::type_def_name, row) != own_name) continue;
        const uint32_t token = token_of(metadata::Table::type_def, row);
        const auto entry = image.names.type_def(token);
        if (entry && entry->full_name() == type) return image.names.methods_named(token, method);
    }
    return {};
}

}  // namespace clrscope::agent
