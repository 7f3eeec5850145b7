// Spells Chromium's trace events.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "formats/line_writer.h"

namespace clrscope::formats {

class TraceEvents {
public:
    explicit TraceEvents(LineWriter output);

    // Later events are on this track. An empty name is left out.
    void use_track(uint32_t pid, uint32_t tid, const std::string& name);
    void name_process(const std::string& name) { write_name("process_name", name); }
    // `name` is JSON, as are the further `members`, each of which follows a comma.
    void write(char phase, uint64_t time_ns, std::string_view name, std::string_view members = "");
    void write_slice(uint64_t time_ns, uint64_t length_ns, const std::string& name, std::string_view arguments);
    Expected<> finish();

private:
    void write_name(const char* kind, const std::string& name);
    void write_event(const std::string& members);

    LineWriter output_;
    std::string ids_;
    const char* comma_ = "";
};

}  // namespace clrscope::formats
