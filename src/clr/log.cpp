// The replaceable log.
#include "clrscope/log.h"

#include <atomic>
#include <cstdio>

namespace clrscope {
namespace {

void log_to_standard_error(std::string_view line) {
    std::fprintf(stderr, "clrscope: %.*s\n", static_cast<int>(line.size()), line.data());
}

constinit std::atomic<LogSink> log_sink = log_to_standard_error;

}  // namespace

LogSink set_log(LogSink sink) noexcept { return log_sink.exchange(sink); }

void write_log(std::string_view line) noexcept {
    try {
        if (const LogSink sink = log_sink.load()) sink(line);
    } catch (...) {  // NOLINT(bugprone-empty-catch): there is nowhere left to report it
    }
}

}  // namespace clrscope
