// Keeps the JIT's inlining and the agent's requests for ReJIT apart.
//
// .NET 8 deadlocks if a method's ReJIT is requested between the JIT's leave to inline it and the JIT's report that it
// did (dotnet/runtime#97771). No callback tells of that report, so the gate waits for the compilation's end.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

namespace clrscope::agent {

class InliningGate {
public:
    // Call it once the callbacks below come. False if some compilation outlasts `longest_wait`. `open` must follow.
    bool close(std::chrono::milliseconds longest_wait) {
        set(State::listening);
        // One that is under way shows itself only when it next asks. Short sleeps stretch when the machine is busy or
        // the process is throttled, as that compilation does.
        for (int step = 0; step < 50; ++step) std::this_thread::sleep_for(std::chrono::milliseconds(2));
        std::unique_lock lock(mutex_);
        state_ = State::closed;
        return finished_.wait_for(lock, longest_wait, [this] { return inlining_.empty(); });
    }

    void open() { set(State::open); }

    // These two come on the thread that compiles.
    bool allows_inlining() {
        if (state_ == State::open) return true;
        const std::lock_guard lock(mutex_);
        if (state_ == State::listening) inlining_.insert(std::this_thread::get_id());
        return state_ == State::open || inlining_.contains(std::this_thread::get_id());
    }

    void compilation_finished() {
        if (state_ == State::open) return;
        const std::lock_guard lock(mutex_);
        inlining_.erase(std::this_thread::get_id());
        finished_.notify_all();
    }

private:
    enum class State : uint8_t { open, listening, closed };

    void set(State state) {
        const std::lock_guard lock(mutex_);
        state_ = state;
        inlining_.clear();
    }

    std::atomic<State> state_ = State::open;
    std::mutex mutex_;
    std::condition_variable finished_;
    std::set<std::thread::id> inlining_;
};

}  // namespace clrscope::agent
