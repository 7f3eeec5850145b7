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

    void update(const target::Progress& progress, const std::string& written);

private:
    Terminal terminal_ = Terminal::of_messages();
    uint64_t duration_ns_;
    const char* counted_;
    bool is_live_;
    bool is_shown_ = false;
};

// For what happens while a progress line may be showing.
void tell_news(const std::string& text);
void tell_failure(const Failure& failure);

}  // namespace clrscope::cli
