// The probes and the tree writer, against a plain model of the same calls.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <thread>

#include "agent/pauses.h"
#include "agent/tracing/calibration.h"
#include "agent/tracing/probes.h"
#include "agent/tracing/traced_methods.h"
#include "agent/tracing/tree_writer.h"
#include "agent/written_records.h"

namespace clrscope::agent {
namespace {

using CallsByPath = std::map<std::string, uint64_t>;

MethodId method_named(const std::string& name) { return *add_traced_method({.description = {{.name = name}}}); }

class LiveTrace {
public:
    explicit LiveTrace(const ForestPlan& plan = {.most_paths = 10'000}) : forest_(Forest::plant(plan)) {
        set_live_forest(forest_);
    }

    ~LiveTrace() {
        set_live_forest(nullptr);
        forest_->clear();
    }

    void write() {
        writer_.write({}, [] {});
    }
    uint64_t subtracted_ns() const { return writer_.subtracted_ns(); }

    // The sums of all that has been written, by "a/b/c".
    CallsByPath sums(recording::ValueKind kind = recording::ValueKind::calls) {
        write();
        std::vector<std::string> paths{""};
        for (const auto& [parent, frames] : records_.all<recording::StacksRecord>()) {
            std::string path = paths[parent];
            for (const Id frame : frames) paths.push_back(path += (path.empty() ? "" : "/") + name_of(frame));
        }
        CallsByPath sums;
        for (const recording::SampleRecord& sample : records_.all<recording::SampleRecord>()) {
            for (const auto& [what, amount] : sample.values) {
                if (what == kind) sums[paths[sample.stack]] += amount;
            }
        }
        return sums;
    }

private:
    std::string name_of(Id frame) {
        const Id method = records_.all<recording::FrameRecord>()[frame - 1].method;
        return method == 0 ? "*" : records_.all<recording::MethodRecord>()[method - 1].description.compiled.name;
    }

    Forest* forest_;
    WrittenRecords records_;
    TreeWriter writer_{*forest_, records_.encoder, [](uint32_t, std::string_view name) { return std::string(name); }};
};

// A step under 40 calls that method, and any other returns.
CallsByPath run_steps(const std::vector<uint8_t>& steps, const std::function<void()>& between = [] {}) {
    CallsByPath model;
    std::vector<std::pair<std::string, CallPath*>> open;
    for (const uint8_t step : steps) {
        if (step % 64 < 40) {
            const std::string name = std::to_string(step % 64);
            const std::string path = open.empty() ? name : open.back().first + "/" + name;
            ++model[path];
            open.emplace_back(path, enter_probe(method_named(name)));
        } else if (!open.empty()) {
            leave_probe(open.back().second);
            open.pop_back();
        }
        if (step % 16 == 0) between();
    }
    return model;
}

uint64_t total_of(const CallsByPath& calls) {
    uint64_t total = 0;
    for (const auto& [path, count] : calls) total += count;
    return total;
}

RC_GTEST_PROP(CallTrees, CountEachPathHoweverOftenTheyAreWritten, (const std::vector<uint8_t>& steps)) {
    LiveTrace trace;
    const CallsByPath model = run_steps(steps, [&] { trace.write(); });
    RC_ASSERT(trace.sums() == model);
}

RC_GTEST_PROP(CallTrees, LoseNoCallPastTheLimit, (const std::vector<uint8_t>& steps)) {
    LiveTrace trace({.most_paths = *rc::gen::inRange(1U, 20U)});
    const CallsByPath model = run_steps(steps);
    const CallsByPath seen = trace.sums();
    RC_ASSERT(total_of(seen) == total_of(model));
    for (const auto& [path, count] : seen) {
        if (!path.ends_with('*')) RC_ASSERT(count == model.at(path));
    }
}

TEST(CallTrees, FoldIntoTheRootWhenThereIsNoRoomUnderTheCaller) {
    LiveTrace trace({.most_paths = 1000});
    const auto call_all = [](const auto& inside) {
        for (int each = 0; each < 1000; ++each) {
            CallPath* const caller = enter_probe(method_named(std::to_string(each)));
            inside();
            leave_probe(caller);
        }
    };
    call_all([] {});
    call_all([] { leave_probe(enter_probe(method_named("inner"))); });
    CallsByPath seen = trace.sums();
    EXPECT_EQ(total_of(seen), 3000);
    EXPECT_EQ(seen["0/*"], 1);
    EXPECT_GT(seen["*"], 800);
}

TEST(CallTrees, AreWrittenWholeWhileThreadsGrowThem) {
    LiveTrace trace;
    std::vector<uint8_t> steps(20'000);
    for (size_t at = 0; at < steps.size(); ++at) steps[at] = at % 6 < 3 ? at * 7919 % 11 : 63;
    std::array<CallsByPath, 4> models;
    {
        std::vector<std::jthread> threads;
        threads.reserve(models.size());
        for (CallsByPath& model : models) threads.emplace_back([&] { model = run_steps(steps); });
        for (int turn = 0; turn < 50; ++turn) trace.write();
    }
    for (auto& [path, count] : models[0]) count *= models.size();
    EXPECT_EQ(trace.sums(), models[0]);
}

TEST(CallTrees, TakeOnlyTheAddressSpaceThatTheyUse) {
    Forest* const first = Forest::plant({.most_paths = 1000});
    CallPath* const root = first->add_tree()->root.get();
    const auto used = first->paths();
    first->clear();
    Forest* const second = Forest::plant({.most_paths = 1000});
    EXPECT_EQ(second->add_tree()->root.get(), used.data() + used.size());
    // A probe that was held up finds nothing to take.
    EXPECT_EQ(first->add_tree(), nullptr);
    EXPECT_EQ(root->tree.get(), nullptr);
    second->clear();
}

TEST(CallTrees, IgnoreCallsFromAnEarlierTraceOrNone) {
    CallPath* const before_any = enter_probe(method_named("a"));
    CallPath* earlier = nullptr;
    {
        const LiveTrace first;
        earlier = enter_probe(method_named("b"));
    }
    EXPECT_EQ(enter_probe(method_named("c")), nullptr);
    LiveTrace second;
    enter_probe(method_named("d"));
    leave_probe(earlier);
    leave_probe(before_any);
    enter_probe(method_named("e"));
    EXPECT_EQ(second.sums(), (CallsByPath{{"d", 1}, {"d/e", 1}}));
}

TEST(CallTrees, CountAStateMachineOnlyWhereItsMethodIsCalled) {
    LiveTrace trace;
    const auto step = [] {
        CallPath* const caller = enter_probe(method_named("async") | resumed);
        leave_probe(enter_probe(method_named("work")));
        leave_probe(caller);
    };
    CallPath* const caller = enter_probe(method_named("async"));
    step();
    leave_probe(caller);
    step();
    EXPECT_EQ(trace.sums(), (CallsByPath{{"async", 1}, {"async/work", 2}}));
}

TEST(CallTrees, SubtractEachCallsProbesFromItAndItsCaller) {
    LiveTrace trace({.most_paths = 100, .is_timed = true, .ns_per_tick = 1, .probe_cost = {2, 1}});
    CallPath* const root = enter_probe(method_named("outer"));
    for (int call = 0; call < 1000; ++call) leave_probe(enter_probe(method_named("inner")));
    leave_probe(root);
    const CallsByPath times = trace.sums(recording::ValueKind::self_ns);
    EXPECT_EQ(trace.subtracted_ns(), 1000 * (2 + 1) + 2);
    CallPath* outer = nullptr;
    link_to_callee(*root, method_named("outer"), outer);
    EXPECT_EQ(times.at("outer"), outer->self_ticks.get() - 1000 - 2);
}

TEST(CallTrees, KeepRoomForWhatComesAfterAPause) {
    LiveTrace trace({.most_paths = 100});
    pauses().pause();
    for (int each = 0; each < 1000; ++each) leave_probe(enter_probe(method_named(std::to_string(each))));
    pauses().reset();
    leave_probe(enter_probe(method_named("wanted")));
    EXPECT_EQ(trace.sums(), (CallsByPath{{"wanted", 1}}));
}

TEST(CallTrees, StandStillInAPause) {
    LiveTrace trace(calibrated_plan(100, true));
    enter_probe(method_named("open"));
    pauses().pause();
    const CallsByPath times = trace.sums(recording::ValueKind::self_ns);
    leave_probe(enter_probe(method_named("paused")));
    EXPECT_EQ(trace.sums(recording::ValueKind::self_ns), times);
    pauses().reset();
    leave_probe(enter_probe(method_named("resumed")));
    EXPECT_EQ(trace.sums(), (CallsByPath{{"open", 1}, {"open/resumed", 1}}));
}

}  // namespace
}  // namespace clrscope::agent
