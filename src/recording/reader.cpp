// Reads a recording file, record by record.
#include "recording/reader.h"

#include <future>
#include <map>
#include <memory>
#include <vector>

#include "recording/chunk.h"
#include "recording/record_decoder.h"

namespace clrscope::recording {
namespace {

// A thread is not worth starting for less.
constexpr size_t smallest_chunk_for_a_thread = size_t{64} << 10;

struct Chunk {
    ChunkHeader header;
    std::future<Expected<std::vector<uint8_t>>> records;
};

Expected<std::vector<uint8_t>> inflated(const std::vector<uint8_t>& stored, size_t whole_size) {
    std::vector<uint8_t> records(whole_size);
    uLongf size = records.size();
    if (uncompress(records.data(), &size, stored.data(), stored.size()) != Z_OK || size != records.size()) {
        return fail("a chunk has a wrong checksum");
    }
    return records;
}

// Nothing at the end of the file.
Expected<std::optional<Chunk>> read_chunk(InputFile& file, bool& is_cut_short) {
    ChunkHeader header;
    const auto header_size = file.read(memory_of(header));
    if (!header_size) return fail(header_size.error());
    is_cut_short = *header_size != 0;
    if (*header_size < sizeof header) return std::nullopt;
    if (header.checksum != header.expected_checksum()) return fail("a chunk's header has a wrong checksum");
    if (header.size > largest_chunk || header.stored_size > compressBound(largest_chunk)) {
        return fail("a chunk is larger than the limit of 64 MB");
    }
    if (header.process >= most_processes) return fail("it has more than the limit of 65,536 processes");

    // Shared, and never moved: without a thread to be had, libstdc++ takes the task a second time.
    const auto stored = std::make_shared<std::vector<uint8_t>>(header.stored_size);
    const auto stored_size = file.read(*stored);
    if (!stored_size) return fail(stored_size.error());
    if (*stored_size < stored->size()) return std::nullopt;
    is_cut_short = false;
    const auto where =
        header.size < smallest_chunk_for_a_thread ? std::launch::deferred : std::launch::async | std::launch::deferred;
    const auto inflate_it = [stored, size = header.size] { return inflated(*stored, size); };
    return Chunk{header, std::async(where, inflate_it)};
}

// Each is inflated while the one before is decoded.
Expected<> read_chunks(InputFile& file, const RecordHandler& on_record, ReadOutcome& outcome) {
    const StringRoom string_room = new_string_room();
    std::map<uint32_t, RecordDecoder> decoders;
    auto next = read_chunk(file, outcome.cut_short);
    while (next && *next) {
        Chunk chunk = std::move(**next);
        const auto records = chunk.records.get();
        if (!records) return fail(records.error());
        next = read_chunk(file, outcome.cut_short);
        const uint32_t process = chunk.header.process;
        RecordDecoder& decoder = decoders.try_emplace(process, string_room).first->second;
        const auto decoded = decoder.decode(*records, [&](const Record& record) { on_record(process, record); });
        if (!decoded) return fail(decoded.error());
        outcome.bytes_read += sizeof chunk.header + chunk.header.stored_size;
    }
    return next ? Expected<>() : fail(next.error());
}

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
    if (const auto read = read_chunks(*file, on_record, outcome); !read) {
        outcome.cut_short = false;
        outcome.damage =
            Failure{path + " is damaged at byte " + std::to_string(outcome.bytes_read) + ": " + read.error().cause,
                    "Only what comes before that point was read. Copy the file again in binary mode, or record again."};
    }
    return outcome;
}

}  // namespace clrscope::recording
