// Reads a recording file, record by record.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "base/failure.h"
#include "base/file.h"
#include "recording/records.h"

namespace clrscope::recording {

struct ReadOutcome {
    uint32_t version = 0;
    uint64_t bytes_read = 0;
    bool cut_short = false;         // it ends inside a chunk, which is valid: the writer was killed or is still running
    std::optional<Failure> damage;  // reading stopped early; everything before the damage was delivered
};

// `process` tells apart the processes of this file. RecordDecoder states what holds for the records of each.
using RecordHandler = std::function<void(uint32_t process, const Record& record)>;

// By its first 12 bytes, or all that it has.
bool starts_as_recording(std::string_view start);

// Fails if the file cannot be read, is not a recording, or is of a newer format.
Expected<ReadOutcome> read_recording(const std::string& path, const RecordHandler& on_record,
                                     InputFile::OnRead on_read = {});

}  // namespace clrscope::recording
