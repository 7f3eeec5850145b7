// The times that the program, through its Profiler.Pause(), wants left out of a recording.
#pragma once

#include <cstdint>
#include <deque>
#include <mutex>

namespace clrscope::agent {

constexpr const char* pause_notice = "The program called Profiler.Pause(). What it did until Resume() is left out.";

// Safe on any thread.
class Pauses {
public:
    // A recording starts without a pause.
    void reset();
    void pause();
    void resume();

    bool covers(uint64_t monotonic_time_ns) const;
    void forget_before(uint64_t monotonic_time_ns);
    // True once in a recording, after its first pause.
    bool take_news();

private:
    struct Pause {
        uint64_t from_ns;
        uint64_t until_ns;
    };

    mutable std::mutex mutex_;
    std::deque<Pause> pauses_;
    bool has_paused_ = false;
    bool has_told_ = false;
};

Pauses& pauses();

}  // namespace clrscope::agent
