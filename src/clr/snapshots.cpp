// Walks stacks into containers, under a suspension that always ends.
#include "clrscope/snapshots.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "clr/suspension_turn.h"
#include "clrscope/log.h"

namespace clrscope {
namespace {

Status suspend_when_free(const Runtime& runtime) {
    using namespace std::chrono_literals;
    // The suspension in progress may be waiting for this very thread.
    if (clr::SuspensionTurn::is_mine() || runtime.get_current_thread_id()) return runtime.suspend_runtime();
    const auto deadline = std::chrono::steady_clock::now() + 1s;
    while (true) {
        const Status status = runtime.suspend_runtime();
        if (status.error() != HResult::suspension_in_progress || std::chrono::steady_clock::now() > deadline)
            return status;
        std::this_thread::sleep_for(100us);
    }
}

Result<StackSnapshot> walk_stack(const Runtime& runtime, ThreadId thread, std::size_t most_frames) {
    StackSnapshot snapshot;
    const Status status = runtime.do_stack_snapshot(thread, [&](const SnapshotFrame& frame) {
        snapshot.is_truncated = snapshot.frames.size() == most_frames;
        if (!snapshot.is_truncated) snapshot.frames.push_back({frame.function, frame.ip});
        return !snapshot.is_truncated;
    });
    // The runtime takes a thread without managed frames, such as the idle finaliser, for a failure.
    const bool has_no_frames = status.error() == HResult::fail && snapshot.frames.empty();
    if (!status && !snapshot.is_truncated && !has_no_frames) return status.error();
    return snapshot;
}

// Not for use under a suspension: the log's sink may take a lock.
template <class Snapshots>
Result<Snapshots> with_advice(Result<Snapshots> result) {
    if (result.error() == HResult::inconsistent_with_flags)
        write_log("a stack snapshot needs EventMask::enable_stack_snapshot. Add it to the event mask.");
    return result;
}

}  // namespace

Suspension::Suspension(const Runtime& runtime) : runtime_(runtime), status_(suspend_when_free(runtime)) {}

Suspension::~Suspension() {
    if (status_ && !runtime_.resume_runtime())
        write_log("the runtime refused to resume. Leave resume_runtime to the Suspension.");
}

Result<StackSnapshot> Suspension::snapshot_thread(ThreadId thread, std::size_t most_frames) const {
    if (!status_) return status_.error();
    // The runtime would read a dead thread's freed memory. None can end during a suspension.
    const Result<Enumerator<ThreadId>> living = runtime_.enum_threads();
    if (!living) return living.error();
    if (std::find(living->begin(), living->end(), thread) == living->end())
        return HResult::stack_snapshot_invalid_tgt_thread;
    return walk_stack(runtime_, thread, most_frames);
}

Result<StackSnapshots> Suspension::snapshot_all_threads(std::size_t most_frames) const {
    if (!status_) return status_.error();
    const Result<Enumerator<ThreadId>> living = runtime_.enum_threads();
    if (!living) return living.error();
    StackSnapshots snapshots;
    for (const ThreadId thread : *living) {
        Result<StackSnapshot> snapshot = walk_stack(runtime_, thread, most_frames);
        if (snapshot.error() == HResult::inconsistent_with_flags) return snapshot.error();
        snapshots.emplace(thread, std::move(snapshot));
    }
    return snapshots;
}

Result<StackSnapshot> snapshot_current_thread(const Runtime& runtime, std::size_t most_frames) {
    return with_advice(walk_stack(runtime, ThreadId{}, most_frames));
}

Result<StackSnapshot> snapshot_thread(const Runtime& runtime, ThreadId thread, std::size_t most_frames) {
    Result<StackSnapshot> snapshot = Suspension(runtime).snapshot_thread(thread, most_frames);
    return with_advice(std::move(snapshot));
}

Result<StackSnapshots> snapshot_all_threads(const Runtime& runtime, std::size_t most_frames) {
    Result<StackSnapshots> snapshots = Suspension(runtime).snapshot_all_threads(most_frames);
    return with_advice(std::move(snapshots));
}

}  // namespace clrscope
