// Spells Chromium's trace events.
#include "formats/trace_events.h"

#include <fmt/format.h>

#include <utility>

#include "formats/json_string.h"

namespace clrscope::formats {
namespace {

std::string in_microseconds(uint64_t ns) { return fmt::format("{}.{:03}", ns / 1000, ns % 1000); }

}  // namespace

TraceEvents::TraceEvents(LineWriter output) : output_(std::move(output)) {
    output_.write_line(R"({"displayTimeUnit":"ms","traceEvents":[)");
}

void TraceEvents::use_track(uint32_t pid, uint32_t tid, const std::string& name) {
    ids_ = fmt::format(R"("pid":{},"tid":{})", pid, tid);
    if (!name.empty()) write_name("thread_name", name);
}

void TraceEvents::write(char phase, uint64_t time_ns, std::string_view name, std::string_view members) {
    write_event(fmt::format(R"("ph":"{}","ts":{},"name":{}{})", phase, in_microseconds(time_ns), name, members));
}

void TraceEvents::write_slice(uint64_t time_ns, uint64_t length_ns, const std::string& name,
                              std::string_view arguments) {
    write('X', time_ns, json_string(name),
          fmt::format(R"(,"dur":{},"args":{{{}}})", in_microseconds(length_ns), arguments));
}

Expected<> TraceEvents::finish() {
    output_.write_line("]}");
    return output_.finish();
}

void TraceEvents::write_name(const char* kind, const std::string& name) {
    write_event(fmt::format(R"("ph":"M","name":"{}","args":{{"name":{}}})", kind, json_string(name)));
}

void TraceEvents::write_event(const std::string& members) {
    output_.write_line(fmt::format("{}{{{},{}}}", std::exchange(comma_, ","), members, ids_));
}

}  // namespace clrscope::formats
