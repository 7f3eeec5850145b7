// The functions behind the ClrScope assembly. They run on the program's threads.
#include "agent/managed_api.h"

#include <vector>

#include "agent/pauses.h"
#include "agent/tracing/probes.h"
#include "agent/tracing/traced_methods.h"
#include "metadata/display_name.h"

namespace clrscope::agent {
namespace {

// Without memory, a function does nothing and gives 0.
template <auto function, class... Arguments>
auto guarded(Arguments... arguments) noexcept -> decltype(function(arguments...)) {
    try {
        return function(arguments...);
    } catch (const std::exception&) {
        return decltype(function(arguments...))();
    }
}

void pause_recording() { pauses().pause(); }
void resume_recording() { pauses().resume(); }

uint64_t number_of(const CallPath* path) { return reinterpret_cast<uintptr_t>(path); }

int32_t locate_thread(ApiPosition* position) {
    const ThreadTree* const tree = own_tree();
    const Forest* const forest = tree ? tree->forest.get() : nullptr;
    const CallPath* const current = tree ? tree->current.get() : nullptr;
    if (!forest || !current) return 0;
    const ForestPlan& plan = forest->plan();
    *position = {number_of(tree->root.get()),
                 number_of(current),
                 current->calls.get(),
                 static_cast<double>(trace_clock.now() - tree->planted_at.get()) * plan.ns_per_tick,
                 plan.probe_cost.callee_ticks * plan.ns_per_tick,
                 plan.probe_cost.caller_ticks * plan.ns_per_tick};
    return 1;
}

int32_t read_paths(uint64_t top, ApiRow* rows, int32_t capacity) {
    const ThreadTree* const tree = own_tree();
    const Forest* const forest = tree ? tree->forest.get() : nullptr;
    const auto* const first = reinterpret_cast<const CallPath*>(top);
    if (!forest || !first || first->tree.get() != tree) return 0;

    const Ticks now = trace_clock.now();
    int32_t count = 0;
    for (std::vector<std::pair<const CallPath*, uint32_t>> pending{{first, 0}}; !pending.empty(); ++count) {
        const auto [path, depth] = pending.back();
        pending.pop_back();
        const double self_ns = static_cast<double>(self_ticks_until(*path, *tree, now)) * forest->plan().ns_per_tick;
        if (count < capacity) rows[count] = {number_of(path), path->calls.get(), self_ns, depth, path->method.get()};
        for (const Published<CallPath*>& link : path->siblings) {
            if (const CallPath* sibling = link.get(); sibling && depth != 0) pending.emplace_back(sibling, depth);
        }
        if (const CallPath* callee = path->callees.get()) pending.emplace_back(callee, depth + 1);
    }
    return count;
}

int32_t describe_traced(uint32_t method, char* text, int32_t capacity) {
    const TracedMethod* const traced = traced_method(method);
    const std::string facts = !traced ? " 0 [truncated]"
                                      : (traced->module ? traced->module->identity : "") + " " +
                                            std::to_string(traced->token) + " " +
                                            metadata::display_name(traced->description);
    facts.copy(text, std::max(capacity, 0));
    return static_cast<int32_t>(facts.size());
}

constinit ApiTable only_table{1,
                              0,
                              guarded<pause_recording>,
                              guarded<resume_recording>,
                              guarded<locate_thread>,
                              guarded<read_paths>,
                              guarded<describe_traced>};

}  // namespace

const ApiTable& api_table() { return only_table; }

void open_api_for_recording() {
    static uint64_t recordings = 0;
    only_table.recording = ++recordings;
}

void close_api() { only_table.recording = 0; }

}  // namespace clrscope::agent
