// Where the library reports what it cannot return, such as an exception that left a callback.
#pragma once

#include <string_view>

namespace clrscope {

// Gets one line without its ending, on any thread. What it throws is dropped.
using LogSink = void (*)(std::string_view line);

// Replaces the sink, which starts as standard error, and returns the old one. Null discards every line.
LogSink set_log(LogSink sink) noexcept;

void write_log(std::string_view line) noexcept;

}  // namespace clrscope
