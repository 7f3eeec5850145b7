// Appends compressed chunks of records to a recording file.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/failure.h"
#include "base/file.h"

namespace clrscope::recording {

class Writer {
public:
    // Only checks the path: an existing file is replaced by the first `write`.
    static Expected<Writer> open(const std::string& path);

    // `records` come from the Encoder of `process`, which numbers the processes of this file from 0.
    Expected<> write(uint32_t process, Bytes records);
    void discard_if_unused() { file_.discard_if_unused(); }
    uint64_t size() const { return size_; }

private:
    OutputFile file_;
    std::vector<uint8_t> compressed_;
    uint64_t size_ = 0;
};

}  // namespace clrscope::recording
