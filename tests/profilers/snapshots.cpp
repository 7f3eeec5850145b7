// Takes stack snapshots at the subject's checkpoints.
#include <atomic>
#include <chrono>

#include "test_profiler.h"

namespace clrscope::tests {
namespace {

class SnapshotTaker : public TestProfiler {
    Status initialize(const Runtime& runtime) override {
        note("before start", snapshot_all_threads(runtime).status());
        return runtime.set_event_mask2(EventMask::enable_stack_snapshot | EventMask::monitor_exceptions);
    }

    Status exception_thrown(ObjectId) override {
        note("thrown", describe(snapshot_current_thread(runtime())));
        return ok;
    }

    void checkpoint(std::string_view name, Values values) override {
        if (name == "current") note(name, describe(snapshot_current_thread(runtime())));
        if (name == "deep") try_limits();
        if (name == "ending") ended_ = *runtime().get_current_thread_id();
        if (name == "others") on_native_thread([&] { look_at_others(); });
        if (name == "counter") on_native_thread([&] { hold_still(*reinterpret_cast<std::int64_t*>(values[0])); });
        if (name == "race") race();
        if (name == "done") on_native_thread([&] { forget_the_flag(); });
    }

    Json describe(const Result<StackSnapshot>& snapshot) const {
        if (!snapshot) return snapshot.status();
        Json functions = Json::array();
        for (const StackFrame& frame : snapshot->frames)
            if (!frame.is_native()) functions.push_back(frame.function);
        return {{"functions", functions}, {"size", snapshot->frames.size()}, {"is_truncated", snapshot->is_truncated}};
    }

    void try_limits() {
        const std::size_t size = snapshot_current_thread(runtime(), SIZE_MAX)->frames.size();
        Json by_limit{{"default", describe(snapshot_current_thread(runtime()))}};
        by_limit["exact"] = describe(snapshot_current_thread(runtime(), size));
        by_limit["one less"] = describe(snapshot_current_thread(runtime(), size - 1));
        by_limit["zero"] = describe(snapshot_current_thread(runtime(), 0));
        note("limits", by_limit);
    }

    void look_at_others() {
        for (const auto& [thread, snapshot] : *snapshot_all_threads(runtime())) {
            Json at_addresses = Json::array();
            for (const StackFrame& frame : snapshot->frames)
                if (!frame.is_native()) at_addresses.push_back(runtime().get_function_from_ip(frame.ip));
            note("thread", {{"id", runtime().get_thread_info(thread)},
                            {"among all", describe(snapshot)},
                            {"at addresses", at_addresses},
                            {"alone", describe(snapshot_thread(runtime(), thread))}});
        }
        note("ended", describe(snapshot_thread(runtime(), ended_)));
        note("native", describe(snapshot_current_thread(runtime())));
    }

    void hold_still(std::int64_t& counted_by_subject) {
        const std::atomic_ref counter(counted_by_subject);
        try {
            const Suspension suspension(runtime());
            const std::int64_t before = counter;
            std::this_thread::sleep_for(std::chrono::milliseconds(30));
            note("suspension", {{"status", suspension.status()},
                                {"progress", counter - before},
                                {"nested", snapshot_all_threads(runtime()).status()}});
            throw std::runtime_error("leaves the scope");
        } catch (const std::runtime_error&) {
            for (const std::int64_t before = counter; counter == before;) std::this_thread::yield();
        }
    }

    void race() {
        const auto take_many = [&] {
            for (int left = 20; left > 0; --left) note("raced", snapshot_all_threads(runtime()).status());
        };
        const std::jthread first(take_many);
        const std::jthread second(take_many);
    }

    void forget_the_flag() {
        runtime().set_event_mask2(EventMask::none).check();
        note("without flag", snapshot_all_threads(runtime()).status());
    }

    ThreadId ended_{};
};

TEST_PROFILER(SnapshotTaker, "snapshots");

}  // namespace
}  // namespace clrscope::tests
