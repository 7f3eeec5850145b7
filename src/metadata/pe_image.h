// The PE container of an assembly, as a file or as the runtime mapped it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/failure.h"
#include "base/file.h"

namespace clrscope::metadata {

// In a mapped image, a section lies at its RVA, and the gaps between sections may be unreadable. CoreCLR maps
// ReadyToRun images, those of a single-file bundle too, and leaves most others flat: GetModuleInfo2 tells which, with
// COR_PRF_MODULE_FLAT_LAYOUT. Either kind may start anywhere within a page.
enum class Layout { flat, mapped };

enum class Directory : uint32_t { exports = 0, exceptions = 3, debug = 6, cli_header = 14 };

struct RvaRange {
    uint32_t rva = 0;
    uint32_t size = 0;
};

struct CliHeader {
    RvaRange metadata;
    uint32_t flags = 0;
    uint32_t entry_point = 0;
    RvaRange native_header;  // a ReadyToRun image's
};

// A view: it copies nothing, and reads only the headers and the parts of sections that it is asked for.
class PeImage {
public:
    // Also takes images without metadata, such as composite ReadyToRun images.
    static Expected<PeImage> parse(Bytes image, Layout layout);
    // For an image that a runtime has loaded, and whose headers it has checked.
    static Expected<PeImage> loaded_at(const uint8_t* start, Layout layout);

    // In ReadyToRun images for other systems than Windows, the code is XORed with a value for that system.
    uint16_t machine() const { return machine_; }
    bool is_pe32_plus() const { return is_pe32_plus_; }

    // Nothing, unless all of the range is within one section.
    std::optional<Bytes> at(RvaRange range) const;
    // From `rva` to the end of its section, or empty.
    Bytes from(uint32_t rva) const;
    // Of size 0 if the image has none.
    RvaRange directory(Directory which) const;

    Expected<CliHeader> cli_header() const;
    Expected<Bytes> metadata() const;
    // The time stamp and the mapped size in eight hex digits each, by which symbol servers tell a file's builds apart.
    std::string build_id() const;
    // The PDB's GUID, a dash, and its time stamp (a Windows PDB's age) in eight hex digits. Empty if there is none.
    std::string pdb_id() const;
    // Compressed, behind its own header. Empty if there is none.
    Bytes embedded_pdb() const;

private:
    struct DebugEntry {
        uint32_t stamp = 0;
        bool is_portable = false;
        Bytes data;
    };

    std::vector<DebugEntry> debug_entries(uint32_t wanted_type) const;

    friend Expected<size_t> image_size(Bytes first_page, Layout layout);

    Bytes image_;
    Bytes directories_;
    Bytes sections_;
    Layout layout_ = Layout::flat;
    uint32_t time_stamp_ = 0;
    uint32_t mapped_size_ = 0;
    uint16_t machine_ = 0;
    bool is_pe32_plus_ = false;
};

// The extent of an image that is known only by its address. Nothing past the section table is read.
Expected<size_t> image_size(Bytes first_page, Layout layout);

}  // namespace clrscope::metadata
