// Reads a recording file, record by record.
#include "recording/reader.h"

#include <map>
#include <vector>

#include "recording/chunk.h"
#include "recording/record_decoder.h"

namespace clrscope::recording {
namespace {

class ChunkReader {
public:
    ChunkReader(InputFile& file, const RecordHandler& on_record) : file_(file), on_record_(on_record) {}

    // Returns false at the end of the file.
    Expected<bool> read_next(ReadOutcome& outcome) {
        ChunkHeader header;
        const auto header_size = file_.read(memory_of(header));
        if (!header_size) return fail(header_size.error());
        outcome.cut_short = *header_size != 0;
        if (*header_size < sizeof header) return false;
        if (header.checksum != header.expected_checksum()) return fail("a chunk's header has a wrong checksum");
        if (header.size > largest_chunk || header.stored_size > compressBound(largest_chunk)) {
            return fail("a chunk is larger than the limit of 64 MB");
        }
        if (header.process >= most_processes) return fail("it has more than the limit of 65,536 processes");

        stored_.resize(header.stored_size);
        const auto stored_size = file_.read(stored_);
        if (!stored_size) return fail(stored_size.error());
        if (*stored_size < stored_.size()) return false;
        outcome.cut_short = false;

        records_.resize(header.size);
        uLongf size = records_.size();
        if (uncompress(records_.data(), &size, stored_.data(), stored_.size()) != Z_OK || size != records_.size()) {
            return fail("a chunk has a wrong checksum");
        }
        RecordDecoder& decoder = decoders_.try_emplace(header.process, string_room_).first->second;
        const auto decoded =
            decoder.decode(records_, [&](const Record& record) { on_record_(header.process, record); });
        if (!decoded) return fail(decoded.error());
        outcome.bytes_read += sizeof header + stored_.size();
        return true;
    }

private:
    InputFile& file_;
    const RecordHandler& on_record_;
    StringRoom string_room_ = new_string_room();
    std::map<uint32_t, RecordDecoder> decoders_;
    std::vector<uint8_t> stored_;
    std::vector<uint8_t> records_;
};

}  // namespace

bool starts_as_recording(std::string_view start) {
    constexpr auto magic = FileHeader{}.magic;
    // The version after the magic has zero bytes, which text has not.
    return start.starts_with(std::string_view(magic.data(), magic.size())) &&
           start.substr(0, sizeof(FileHeader)).find('\0') != std::string_view::npos;
}

Expected<ReadOutcome> read_recording(const std::string& path, const RecordHandler& on_record,
                                     InputFile::OnRead on_read) {
    auto file = InputFile::open(path, std::move(on_read));
    if (!file) return fail(file.error());
    FileHeader header;
    const auto header_size = file->read(memory_of(header));
    if (!header_size) return fail(header_size.error());
    if (*header_size == 0) {
        return fail(path + " is empty", "Nothing was recorded into it. Make a recording with: clrscope record");
    }
    if (header.magic != FileHeader{}.magic || header.version == 0) {
        return fail(path + " is not a clrscope recording, or its first bytes are damaged",
                    "Give a .clrscope file that `clrscope record` wrote, copied in binary mode.");
    }
    if (header.version > format_version) {
        return fail(path + " has format version " + std::to_string(header.version) +
                        ", which is newer than this clrscope reads (" + std::to_string(format_version) + ")",
                    "Upgrade clrscope to the version that made the recording, or a later one.");
    }

    ReadOutcome outcome{header.version, *header_size, *header_size < sizeof header};
    if (outcome.cut_short) return outcome;
    ChunkReader chunks(*file, on_record);
    for (;;) {
        const auto more = chunks.read_next(outcome);
        if (more && *more) continue;
        if (!more) {
            outcome.cut_short = false;
            outcome.damage = Failure{
                path + " is damaged at byte " + std::to_string(outcome.bytes_read) + ": " + more.error().cause,
                "Only what comes before that point was read. Copy the file again in binary mode, or record again."};
        }
        return outcome;
    }
}

}  // namespace clrscope::recording
