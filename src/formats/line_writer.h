// Writes a text format line by line, so that an export need not fit in memory.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/failure.h"

namespace clrscope::formats {

class LineWriter {
public:
    // Takes whole lines.
    using Sink = std::function<Expected<>(std::string_view lines)>;

    explicit LineWriter(Sink sink) : sink_(std::move(sink)) {}
    static Expected<LineWriter> to_file(const std::string& path);

    // After a failure, lines are dropped and `finish` returns it.
    void write_line(std::string_view line);
    Expected<> finish();

private:
    Sink sink_;
    std::string pending_;
    Expected<> outcome_;
};

// A name that cannot end a line or a tab-separated field: control characters become spaces.
std::string on_one_line(std::string name);

}  // namespace clrscope::formats
