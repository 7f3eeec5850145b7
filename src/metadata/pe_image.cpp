// The PE container of an assembly, as a file or as the runtime mapped it.
#include "metadata/pe_image.h"

#include <algorithm>

#include "metadata/cursor.h"

namespace clrscope::metadata {
namespace {

constexpr size_t section_header_size = 40;
// The Windows loader's limit. It bounds the cost of each look-up.
constexpr size_t most_sections = 96;

struct Section {
    uint32_t rva = 0;
    uint32_t size = 0;  // of the part that is both in the file and in memory
    uint32_t file_offset = 0;
    bool is_readable = false;
};

Section take_section(Cursor& headers) {
    constexpr uint32_t memory_read = 0x40000000;
    Section section;
    headers.skip(8);
    const uint32_t virtual_size = headers.u32();
    section.rva = headers.u32();
    const uint32_t file_size = headers.u32();
    section.size = virtual_size == 0 ? file_size : std::min(virtual_size, file_size);
    section.file_offset = headers.u32();
    headers.skip(12);
    section.is_readable = (headers.u32() & memory_read) != 0;
    return section;
}

RvaRange take_range(Cursor& cursor) { return {cursor.u32(), cursor.u32()}; }

tl::unexpected<Failure> not_an_assembly(const std::string& why) {
    return fail("it is not a .NET assembly: " + why, "Give a managed .dll or .exe.");
}

}  // namespace

Expected<PeImage> PeImage::parse(Bytes image, Layout layout) {
    if (!text_of(image).starts_with("MZ")) return not_an_assembly("it has no PE header");
    Cursor headers(image, Cursor(image, 0x3c).u32());
    if (headers.u32() != 0x4550) return not_an_assembly("it has no PE header");

    PeImage parsed;
    parsed.image_ = image;
    parsed.layout_ = layout;
    parsed.machine_ = headers.u16();
    const size_t section_count = headers.u16();
    parsed.time_stamp_ = headers.u32();
    headers.skip(8);
    const size_t optional_header_size = headers.u16();
    headers.skip(2);
    Cursor optional_header(headers.take(optional_header_size));
    parsed.sections_ = headers.take(section_count * section_header_size);
    if (headers.failed()) return damaged("its PE headers are cut short");
    if (section_count > most_sections) return damaged("it has more than the limit of 96 sections");

    const uint16_t magic = optional_header.u16();
    if (magic != 0x10b && magic != 0x20b) return damaged("it is neither PE32 nor PE32+");
    parsed.is_pe32_plus_ = magic == 0x20b;
    optional_header.skip(54);
    parsed.mapped_size_ = optional_header.u32();
    optional_header.skip(parsed.is_pe32_plus_ ? 48 : 32);
    const uint64_t directory_count = optional_header.u32();
    parsed.directories_ = optional_header.take(directory_count * 8);
    if (optional_header.failed()) return damaged("its PE headers are cut short");
    return parsed;
}

Expected<PeImage> PeImage::loaded_at(const uint8_t* start, Layout layout) {
    constexpr size_t longest_headers = 4096;
    return image_size({start, longest_headers}, layout).and_then([&](size_t size) {
        return parse({start, size}, layout);
    });
}

Bytes PeImage::from(uint32_t rva) const {
    for (Cursor headers(sections_); !headers.rest().empty();) {
        const Section section = take_section(headers);
        if (rva < section.rva || rva - section.rva >= section.size) continue;
        if (layout_ == Layout::mapped && !section.is_readable) break;
        const Bytes content =
            Cursor(image_, layout_ == Layout::flat ? section.file_offset : section.rva).take(section.size);
        return Cursor(content, rva - section.rva).rest();
    }
    return {};
}

std::optional<Bytes> PeImage::at(RvaRange range) const {
    const Bytes rest = from(range.rva);
    if (rest.empty() || range.size > rest.size()) return std::nullopt;
    return rest.first(range.size);
}

RvaRange PeImage::directory(Directory which) const {
    Cursor entry(directories_, static_cast<uint64_t>(which) * 8);
    return take_range(entry);
}

Expected<CliHeader> PeImage::cli_header() const {
    const RvaRange range = directory(Directory::cli_header);
    if (range.size == 0) return not_an_assembly("it is a native image");
    Cursor fields(at(range).value_or(Bytes{}), 8);
    CliHeader header{take_range(fields), fields.u32(), fields.u32()};
    fields.skip(40);
    header.native_header = take_range(fields);
    if (fields.failed()) return damaged("its CLI header is cut short, or in no section");
    return header;
}

Expected<Bytes> PeImage::metadata() const {
    const auto header = cli_header();
    if (!header) return fail(header.error());
    const auto bytes = at(header->metadata);
    if (!bytes) return damaged("its metadata is cut short, or in no section");
    return *bytes;
}

std::vector<PeImage::DebugEntry> PeImage::debug_entries(uint32_t wanted_type) const {
    constexpr uint16_t portable_version = 0x504d;
    std::vector<DebugEntry> found;
    for (Cursor entries(at(directory(Directory::debug)).value_or(Bytes{}), 0); !entries.rest().empty();) {
        entries.skip(4);
        const uint32_t stamp = entries.u32();
        entries.skip(2);
        const bool is_portable = entries.u16() == portable_version;
        const uint32_t type = entries.u32();
        const uint32_t size = entries.u32();
        const uint32_t rva = entries.u32();
        entries.skip(4);
        if (!entries.failed() && type == wanted_type)
            found.push_back({stamp, is_portable, at({rva, size}).value_or(Bytes{})});
    }
    return found;
}

std::string PeImage::build_id() const { return hex_word(time_stamp_) + hex_word(mapped_size_); }

std::string PeImage::pdb_id() const {
    constexpr uint32_t code_view = 2;
    // A ReadyToRun image lists the PDB of its native code before that of its IL, so the last one counts.
    std::string id;
    for (const DebugEntry& entry : debug_entries(code_view)) {
        Cursor data(entry.data);
        if (text_of(data.take(4)) != "RSDS") continue;
        const std::string guid = data.guid();
        const uint32_t age = data.u32();
        if (!data.failed()) id = guid + '-' + hex_word(entry.is_portable ? entry.stamp : age);
    }
    return id;
}

Bytes PeImage::embedded_pdb() const {
    constexpr uint32_t embedded_portable_pdb = 17;
    const std::vector<DebugEntry> entries = debug_entries(embedded_portable_pdb);
    return entries.empty() ? Bytes() : entries.front().data;
}

Expected<size_t> image_size(Bytes first_page, Layout layout) {
    const auto image = PeImage::parse(first_page, layout);
    if (!image) return fail(image.error());
    if (layout == Layout::mapped) return image->mapped_size_;
    size_t size = std::to_address(image->sections_.end()) - first_page.data();
    for (Cursor headers(image->sections_); !headers.rest().empty();) {
        const Section section = take_section(headers);
        if (section.size != 0) size = std::max(size, size_t{section.file_offset} + section.size);
    }
    return size;
}

}  // namespace clrscope::metadata
