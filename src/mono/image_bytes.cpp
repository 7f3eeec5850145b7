// Finds the PE file of a loaded image. Mono has it whole in memory, but gives only the addresses of its sections.
#include "clrscope/mono/handles.h"
#include "metadata/cursor.h"
#include "metadata/pe_image.h"
#include "mono/api.h"

namespace clrscope::mono {
namespace {

bool starts_a_pe_file(Bytes before_section) {
    return text_of(before_section).starts_with("MZ") &&
           metadata::Cursor(before_section, metadata::Cursor(before_section, 0x3c).u32()).u32() == 0x4550;
}

}  // namespace

Blob Image::bytes() const {
    constexpr std::uint32_t least_alignment = 0x200, highest_first_section = 0x100000;
    const std::uint8_t* section = nullptr;
    for (std::uint32_t rva = 0; !section && rva <= highest_first_section; rva += least_alignment) {
        if (is_dynamic()) return {};
        section = api.image_rva_map(raw(), rva);
    }
    if (!section) return {};
    // Mono has checked these two signatures, so the search ends before it leaves the file.
    const std::uint8_t* start = section;
    while (!starts_a_pe_file({start, section})) --start;
    return {start, metadata::image_size({start, section}, metadata::Layout::flat).value_or(0)};
}

}  // namespace clrscope::mono
