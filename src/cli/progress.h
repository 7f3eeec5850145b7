// What `record` shows on standard error while it works.
#pragma once

#include <string>

#include "channel/settings.h"
#include "cli/terminal.h"
#include "target/session.h"

namespace clrscope::cli {

class ProgressLine {
public:
    // Says what is being recorded and what ends it. A launched program that prints to the same terminal gets no
    // changing line, which would garble its output.
    ProgressLine(const std::string& subject, const channel::Settings& settings, bool is_launch);
    ProgressLine(const ProgressLine&) = delete;
    ~ProgressLine();

    void update(const target::Progress& progress, uint64_t file_bytes);

private:
    Terminal terminal_ = Terminal::of_messages();
    uint64_t duration_ns_;
    const char* counted_;
    bool is_live_;
    bool is_shown_ = false;
};

}  // namespace clrscope::cli
