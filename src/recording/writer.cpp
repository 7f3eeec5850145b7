// Appends compressed chunks of records to a recording file.
#include "recording/writer.h"

#include <algorithm>

#include "recording/chunk.h"

namespace clrscope::recording {

Expected<Writer> Writer::open(const std::string& path) {
    auto file = OutputFile::open(path);
    if (!file) return fail(file.error());
    Writer writer;
    writer.file_ = std::move(*file);
    return writer;
}

Expected<> Writer::write(uint32_t process, Bytes records) {
    if (records.empty()) return {};
    if (records.size() > largest_chunk) return fail("a chunk of the recording is too large");
    if (process >= most_processes) {
        return fail("the recording has reached its limit of 65,536 processes", "Record a shorter part of the work.");
    }

    FileHeader file_header;
    const size_t chunk_start = size_ == 0 ? sizeof file_header : 0;
    const size_t payload_start = chunk_start + sizeof(ChunkHeader);
    uLongf stored_size = compressBound(records.size());
    compressed_.resize(payload_start + stored_size);
    // The fastest level: this competes for a processor with the program being measured.
    if (compress2(&compressed_[payload_start], &stored_size, records.data(), records.size(), Z_BEST_SPEED) != Z_OK) {
        return fail("out of memory while compressing the recording");
    }
    compressed_.resize(payload_start + stored_size);

    ChunkHeader header{process, static_cast<uint32_t>(stored_size), static_cast<uint32_t>(records.size())};
    header.checksum = header.expected_checksum();
    if (size_ == 0) std::ranges::copy(memory_of(file_header), compressed_.data());
    std::ranges::copy(memory_of(header), &compressed_[chunk_start]);
    auto written = file_.write(compressed_);
    if (written) size_ += compressed_.size();
    return written;
}

}  // namespace clrscope::recording
