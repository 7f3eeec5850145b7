// Finds PE images in this process's memory.
#include "agent/coreclr/loaded_image.h"

#include <algorithm>
#include <array>
#include <vector>

#include "agent/unwind/system.h"

namespace clrscope::agent {
namespace {

// An image is mapped as its headers, a few sections, and the gaps between them.
constexpr size_t most_mappings_of_an_image = 16;
// Within a single-file bundle, images start at multiples of this rather than of a page.
constexpr size_t image_alignment = 16;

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
    const PrecompiledImage image{
        loaded->extent, {reinterpret_cast<const FunctionEntry*>(table->data()), table->size() / sizeof(FunctionEntry)}};
    const auto part = image.part_covering(memory, start);
    if (!part || base + part->begin != start) return std::nullopt;
    return image;
}

std::optional<PrecompiledImage> image_starting_in(const OwnMemory& memory, Address page_start, Address start) {
    std::array<uint8_t, page_size> page;
    if (!memory.read(page_start, page)) return std::nullopt;
    for (size_t offset = 0; offset < page.size(); offset += image_alignment) {
        if (page[offset] != 'M' || page[offset + 1] != 'Z') continue;
        if (auto image = image_if_method_starts_at(memory, page_start + offset, start)) return image;
    }
    return std::nullopt;
}

}  // namespace

std::optional<RuntimeFunction> PrecompiledImage::part_covering(const OwnMemory& memory, Address address) const {
    const Address offset = address - extent.begin;
    const auto after = std::ranges::upper_bound(parts, offset, {}, [](auto& entry) { return Address{entry.front()}; });
    const auto part = after != parts.begin() ? read_function(memory, extent.begin, *std::prev(after)) : std::nullopt;
    return part && offset < part->end ? part : std::nullopt;
}

std::optional<LoadedImage> image_at(const OwnMemory& memory, Address base, metadata::Layout layout) {
    // A DLL with debug sections has long headers. An image in a bundle may start near the end of its page.
    constexpr size_t usual_headers = 1024;
    std::array<uint8_t, page_size> room;
    const std::span headers(room.data(), std::max(usual_headers, page_size - base % page_size));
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
        for (size_t offset = 0; offset < largest_page_size; offset += page_size) {
            if (auto image = image_starting_in(memory, mappings.back() + offset, start)) return image;
        }
    }
    return std::nullopt;
}

}  // namespace clrscope::agent
