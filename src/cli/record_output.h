// The files that `record` writes: the recording, and an export if -o names one.
#pragma once

#include <optional>
#include <string>

#include "recording/writer.h"

namespace clrscope::cli {

class RecordOutput {
public:
    // `pattern` is the value of -o, or empty. Fails if either file cannot be written, and leaves both as they are.
    static Expected<RecordOutput> open(const std::string& pattern, const std::string& program, int pid);

    RecordOutput() = default;
    RecordOutput(RecordOutput&&) = default;
    RecordOutput& operator=(RecordOutput&&) = default;
    ~RecordOutput() { writer_.discard_if_unused(); }

    // For a launched program, whose id was not known when the files were checked.
    Expected<> name_after(int pid);

    recording::Writer& writer() { return writer_; }
    const std::string& recording() const { return recording_; }
    Expected<> write_export() const;

private:
    std::string pattern_;
    std::string program_;
    std::string recording_;
    std::optional<std::string> export_;
    recording::Writer writer_;
};

}  // namespace clrscope::cli
