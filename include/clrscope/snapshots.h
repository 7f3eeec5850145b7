// The managed stacks of this thread, of another and of all. They need EventMask::enable_stack_snapshot.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "clrscope/runtime.h"

namespace clrscope {

inline constexpr std::size_t default_most_frames = 1024;

struct StackFrame {
    FunctionId function{};
    Address ip = 0;

    // Stands for a whole run of native frames, and has no function.
    bool is_native() const { return function == FunctionId{}; }

    auto operator<=>(const StackFrame&) const = default;
};

struct StackSnapshot {
    std::vector<StackFrame> frames;  // innermost first
    bool is_truncated = false;       // the outermost frames were past the limit
};

// The runtime may refuse one thread and walk the others.
using StackSnapshots = std::map<ThreadId, Result<StackSnapshot>>;

// Suspends nothing. A thread that the runtime has not met has no frames.
Result<StackSnapshot> snapshot_current_thread(const Runtime& runtime, std::size_t most_frames = default_most_frames);

// These two suspend the runtime for as long as they take.
Result<StackSnapshot> snapshot_thread(const Runtime& runtime, ThreadId thread,
                                      std::size_t most_frames = default_most_frames);
Result<StackSnapshots> snapshot_all_threads(const Runtime& runtime, std::size_t most_frames = default_most_frames);

// Keeps managed code from running until the end of its scope. Native code and callbacks run on, but a thread stops
// when it returns to the runtime: allocating is safe meanwhile, and waiting for a lock that a callback holds is not.
class Suspension {
public:
    // On a thread of the profiler's own, waits up to a second for a collection or another suspension to end.
    explicit Suspension(const Runtime& runtime);
    ~Suspension();

    // Only the thread that suspended may resume, so it stays on that thread's stack.
    Suspension(const Suspension&) = delete;
    Suspension& operator=(const Suspension&) = delete;
    static void* operator new(std::size_t) = delete;

    // Whether the runtime is suspended. If not, the snapshots fail in the same way.
    Status status() const { return status_; }

    // A thread that has ended fails with HResult::stack_snapshot_invalid_tgt_thread.
    Result<StackSnapshot> snapshot_thread(ThreadId thread, std::size_t most_frames = default_most_frames) const;
    Result<StackSnapshots> snapshot_all_threads(std::size_t most_frames = default_most_frames) const;

private:
    Runtime runtime_;
    Status status_;
};

}  // namespace clrscope
