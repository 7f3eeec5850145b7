// Finds a method's debug information in a ReadyToRun image.
#include "agent/coreclr/ready_to_run.h"

#include <algorithm>
#include <bit>

#include "agent/coreclr/loaded_image.h"

namespace clrscope::agent {
namespace {

// A composite image has no CLI header, and exports its ReadyToRun header alone.
uint32_t ready_to_run_header_of(const OwnMemory& memory, const LoadedImage& loaded) {
    if (const auto header = loaded.image.cli_header()) return header->native_header.rva;
    constexpr Address addresses_offset = 28;
    const Address base = loaded.extent.begin;
    const Address exports = base + loaded.image.directory(metadata::Directory::exports).rva;
    return memory.read<uint32_t>(base + memory.read<uint32_t>(exports + addresses_offset).value_or(0)).value_or(0);
}

struct PackedNumber {
    uint32_t value = 0;
    Address end = 0;
};

// The ones at the low end of its first byte count the bytes that follow.
std::optional<PackedNumber> packed_number_at(const OwnMemory& memory, Address address) {
    const auto word = memory.read<uint64_t>(address);
    const int extra = word ? std::countr_one(*word) : 8;
    if (extra > 4) return std::nullopt;
    const uint64_t bits = *word & ((uint64_t{1} << 8 * (extra + 1)) - 1);
    return PackedNumber{static_cast<uint32_t>(bits >> (extra == 4 ? 8 : extra + 1)), address + extra + 1};
}

// A sparse array is a list of blocks of sixteen elements, and each block is a binary tree.
std::optional<Address> element_of_sparse_array(const OwnMemory& memory, Address array, uint32_t index) {
    constexpr uint32_t block_size = 16, has_low_half = 1, has_high_half = 2;
    const auto header = packed_number_at(memory, array);
    if (!header || index >= header->value >> 2) return std::nullopt;
    const size_t width = size_t{1} << std::min(header->value & 3, 2U);
    uint32_t block = 0;
    if (!memory.read(header->end + index / block_size * width, {reinterpret_cast<uint8_t*>(&block), width}))
        return std::nullopt;

    Address at = header->end + block;
    for (uint32_t half = block_size / 2; half != 0; half /= 2) {
        const auto node = packed_number_at(memory, at);
        if (!node) return std::nullopt;
        const uint32_t halves = node->value & 3, rest = node->value >> 2;
        if (halves == 0 && rest == index % block_size) return node->end;  // the only element below here
        const bool is_high = (index & half) != 0;
        if ((halves & (is_high ? has_high_half : has_low_half)) == 0) return std::nullopt;
        at = is_high ? at + rest : node->end;
    }
    return at;
}

}  // namespace

std::optional<Address> debug_index_of_image(const OwnMemory& memory, Address base) {
    struct Header {
        uint32_t signature, version, flags, section_count;
    };
    struct Section {
        uint32_t type, rva, size;
    };
    constexpr uint32_t signature = 0x525452, debug_info_section = 105, most_sections = 64;

    const auto loaded = image_at(memory, base, metadata::Layout::mapped);
    if (!loaded) return std::nullopt;
    const Address start = base + ready_to_run_header_of(memory, *loaded);
    const auto header = memory.read<Header>(start);
    if (!header || header->signature != signature) return std::nullopt;
    for (size_t each = 0; each < std::min(header->section_count, most_sections); ++each) {
        const auto section = memory.read<Section>(start + sizeof(Header) + each * sizeof(Section));
        if (section && section->type == debug_info_section) return base + section->rva;
    }
    return std::nullopt;
}

std::optional<Address> debug_info_of_entry(const OwnMemory& memory, Address index, uint32_t entry) {
    const auto element = element_of_sparse_array(memory, index, entry);
    const auto distance_to_twin = element ? packed_number_at(memory, *element) : std::nullopt;
    if (!distance_to_twin) return std::nullopt;
    return distance_to_twin->value == 0 ? distance_to_twin->end : *element - distance_to_twin->value;
}

}  // namespace clrscope::agent
