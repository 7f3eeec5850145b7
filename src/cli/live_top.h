// Keeps `top`'s view current while a session records: on the screen, or as snapshots in a pipe.
#pragma once

#include "base/duration.h"
#include "cli/screen.h"
#include "profile/live_profile.h"
#include "target/session.h"

namespace clrscope::cli {

class LiveTop {
public:
    struct Options {
        std::string subject;
        std::string program;
        Pid pid = 0;
        std::string recording;  // the file that the session writes
        uint64_t window_ns = 0;
        bool is_launch = false;
    };

    explicit LiveTop(Options options) : options_(std::move(options)), view_(options_.subject) {}

    void add(uint32_t process, const recording::Record& record) { profile_.add(process, record); }
    // The terminal is as it was when this returns.
    Expected<> run(target::Session& session, target::Launch* launch);

private:
    bool update(Screen& screen);
    bool print_snapshot();
    bool refresh();
    std::string save();

    const Options options_;
    uint64_t refreshed_ns_ = monotonic_ns();
    profile::LiveProfile profile_;
    TopView view_;
    std::vector<std::string> saved_;
    Expected<> printed_;
};

}  // namespace clrscope::cli
