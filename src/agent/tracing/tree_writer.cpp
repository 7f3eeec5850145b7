// Turns what a forest has gained since the last time into sample records, less the probes' own time.
#include "agent/tracing/tree_writer.h"

#include <cmath>
#include <ranges>

#include "agent/tracing/traced_methods.h"

namespace clrscope::agent {

using recording::FrameKind;
using recording::FrameRecord;
using recording::ValueKind;

TreeWriter::TreeWriter(const Forest& forest, recording::Encoder& encoder, NameThread name_thread)
    : forest_(forest), encoder_(encoder), name_thread_(std::move(name_thread)) {
    written_.reserve(forest.path_capacity());  // address space only, until it is used
}

void TreeWriter::write(recording::Time time, const std::function<void()>& between_records) {
    const Ticks now = trace_clock.now();
    const std::span<const CallPath> paths = forest_.paths();
    written_.resize(paths.size());
    record_.time = time;
    // Callees first, since their probes are a part of their callers' time.
    for (size_t index = paths.size(); index-- > 0;) {
        const ThreadTree* const tree = paths[index].tree.get();
        if (!tree || !paths[index].caller.get()) continue;
        write_path(paths[index], *tree, now);
        if (index % 1024 == 0) between_records();
    }
}

void TreeWriter::write_path(const CallPath& path, const ThreadTree& tree, Ticks now) {
    Written& so_far = written(path);
    const uint64_t calls = path.calls.get() - so_far.calls;
    const Ticks ticks = std::max<Ticks>(self_ticks_until(path, tree, now) - so_far.ticks, 0);
    if (calls == 0 && ticks == 0) return;
    so_far.calls += calls;
    so_far.ticks += ticks;

    const ForestPlan& plan = forest_.plan();
    const MethodId method = path.method.get();
    written(*path.caller.get()).probe_ticks +=
        static_cast<float>(static_cast<double>(calls) * plan.probe_cost.caller_ticks);
    const double owed = so_far.probe_ticks + static_cast<double>(calls) * plan.probe_cost.callee_ticks;
    const double subtracted = std::min(owed, static_cast<double>(ticks));
    so_far.probe_ticks = static_cast<float>(owed - subtracted);
    subtracted_ticks_ += subtracted;
    has_truncated_ |= method == truncated_method;

    const auto self_ns =
        static_cast<uint64_t>(std::llround((static_cast<double>(ticks) - subtracted) * plan.ns_per_tick));
    record_.values.clear();
    if (calls != 0 && (method & resumed) == 0) record_.values.push_back({ValueKind::calls, calls});
    if (self_ns != 0) record_.values.push_back({ValueKind::self_ns, self_ns});
    if (record_.values.empty()) return;
    record_.thread = thread_of(tree);
    record_.stack = stack_of(path);
    encoder_.write(record_);
}

Id TreeWriter::stack_of(const CallPath& leaf) {
    std::vector<const CallPath*> undefined;
    for (const CallPath* path = &leaf; path->caller.get() && written(*path).stack == 0; path = path->caller.get()) {
        undefined.push_back(path);
    }
    for (const CallPath* path : std::views::reverse(undefined)) {
        const CallPath& caller = *path->caller.get();
        const MethodId method = path->method.get();
        // An async method runs its state machine up to the first await, and is one frame with it.
        const bool is_first_step = (method & resumed) != 0 && caller.method.get() == (method & ~resumed);
        const Id under = written(caller).stack;
        written(*path).stack =
            is_first_step ? under : definitions_.stack_with_callee(under, frame_of(method & ~resumed));
    }
    return written(leaf).stack;
}

Id TreeWriter::frame_of(MethodId method) {
    Id& frame = frames_[method];
    if (frame != 0) return frame;
    const TracedMethod* const traced = traced_method(method);
    if (!traced) return frame = definitions_.define(FrameRecord{FrameKind::truncated});
    Id& module = modules_[traced->module.get()];
    if (module == 0 && traced->module) module = definitions_.define(*traced->module);
    const Id defined = definitions_.define(recording::MethodRecord{module, traced->token, traced->description});
    return frame = definitions_.define(FrameRecord{FrameKind::managed, defined});
}

Id TreeWriter::thread_of(const ThreadTree& tree) {
    const size_t index = &tree - forest_.trees().data();
    const auto number = static_cast<Id>(index + 1);
    if (index >= is_thread_named_.size()) is_thread_named_.resize(index + 1);
    if (is_thread_named_[index]) return number;
    is_thread_named_[index] = true;
    const uint32_t os_thread = tree.os_thread.get();
    encoder_.write(recording::ThreadRecord{number, os_thread, name_thread_(os_thread, tree.thread_name.data())});
    return number;
}

}  // namespace clrscope::agent
