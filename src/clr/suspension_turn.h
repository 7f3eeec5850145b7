// Lets one thread at a time suspend the runtime or ask it for a detach.
#pragma once

#include <atomic>
#include <thread>

namespace clrscope::clr {

// The runtime has one flag for "a profiler has suspended", which two threads at once could leave wrong. And once it
// has agreed to a detach it refuses every call, resume_runtime among them.
class SuspensionTurn {
public:
    static bool try_to_take() {
        std::thread::id nobody;
        return holder().compare_exchange_strong(nobody, std::this_thread::get_id());
    }
    static void give_back() { holder() = std::thread::id(); }
    static bool is_mine() { return holder() == std::this_thread::get_id(); }

private:
    static std::atomic<std::thread::id>& holder() {
        static std::atomic<std::thread::id> thread;
        return thread;
    }
};

}  // namespace clrscope::clr
