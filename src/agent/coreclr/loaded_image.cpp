// Finds PE images in this process's memory.
#include "agent/coreclr/loaded_image.h"

#include <array>
#include <cstdlib>
#include <vector>

#include "base/process.h"

namespace clrscope::agent {
namespace {

// An image is mapped as its headers, a few sections, and the gaps between them.
constexpr size_t most_mappings_of_an_image = 16;
// Within a single-file bundle, images start at multiples of this rather than of a page.
constexpr size_t image_alignment = 16;

std::vector<Address> mapping_starts_up_to(Address address) {
    const std::string maps = read_file(proc_path(0, "maps")).value_or("");
    std::vector<Address> starts;
    for (size_t line = 0; line < maps.size(); line = std::min(maps.find('\n', line), maps.size()) + 1) {
        const Address start = std::strtoull(&maps[line], nullptr, 16);
        if (start > address) break;
        starts.push_back(start);
    }
    return starts;
}

bool is_all_readable(const OwnMemory& memory, Bytes bytes) {
    const auto begin = reinterpret_cast<Address>(bytes.data());
    for (Address page = begin / page_size * page_size; page < begin + bytes.size(); page += page_size) {
        if (!memory.read<uint8_t>(page)) return false;
    }
    return true;
}

// Headers alone prove nothing: the first section's mapping starts with a second copy of them.
std::optional<PrecompiledImage> image_if_method_starts_at(const OwnMemory& memory, Address base, Address start) {
    const auto loaded = image_at(memory, base, metadata::Layout::mapped);
    if (!loaded || !loaded->extent.contains(start)) return std::nullopt;
    const auto table = loaded->image.at(loaded->image.directory(metadata::Directory::exceptions));
    if (!table || !is_all_readable(memory, *table)) return std::nullopt;
    const std::span parts(reinterpret_cast<const RuntimeFunction*>(table->data()),
                          table->size() / sizeof(RuntimeFunction));
    const RuntimeFunction* part = function_covering(parts, start - base);
    if (!part || base + part->begin != start) return std::nullopt;
    return PrecompiledImage{loaded->extent, parts};
}

}  // namespace

std::optional<LoadedImage> image_at(const OwnMemory& memory, Address base, metadata::Layout layout) {
    std::array<uint8_t, 1024> headers;
    if (!memory.read(base, headers)) return std::nullopt;
    const auto size = metadata::image_size(headers, layout);
    if (!size) return std::nullopt;
    const auto image = metadata::PeImage::parse({reinterpret_cast<const uint8_t*>(base), *size}, layout);
    if (!image) return std::nullopt;
    return LoadedImage{{base, base + *size}, *image};
}

std::optional<PrecompiledImage> image_of_method(const OwnMemory& memory, Address start) {
    std::vector<Address> mappings = mapping_starts_up_to(start);
    for (size_t tried = 0; tried < most_mappings_of_an_image && !mappings.empty(); ++tried, mappings.pop_back()) {
        std::array<uint8_t, page_size> page;
        if (!memory.read(mappings.back(), page)) continue;
        for (size_t offset = 0; offset < page.size(); offset += image_alignment) {
            if (page[offset] != 'M' || page[offset + 1] != 'Z') continue;
            if (auto image = image_if_method_starts_at(memory, mappings.back() + offset, start)) return image;
        }
    }
    return std::nullopt;
}

}  // namespace clrscope::agent
