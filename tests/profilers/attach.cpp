// Comes and goes as the client data, or at start-up the variable PLAN, says.
#include <atomic>
#include <chrono>
#include <cstdlib>

#include "test_profiler.h"

namespace clrscope::tests {
namespace {

class Visitor : public TestProfiler {
public:
    // NOLINTNEXTLINE(bugprone-exception-escape): a note that cannot be written may end the test.
    ~Visitor() override { note("step", "destroyed"); }

private:
    Result<bool> load_as_notification_only() override { return std::getenv("NOTIFICATION_ONLY") != nullptr; }

    Status initialize(const Runtime&) override { return follow(std::getenv("PLAN")); }

    Status initialize_for_attach(const Runtime&, Blob client_data) override {
        return follow({reinterpret_cast<const char*>(client_data.data()), client_data.size()});
    }

    Status follow(std::string_view plan) {
        static int visits_since_load = 0;
        note("step", {plan, ++visits_since_load});
        if (plan == "work") return work();
        if (plan == "fail") return work().and_then([] { return Status(HResult::profiler_cancel_activation); });
        if (plan == "leave for a notification-only one") setenv("NOTIFICATION_ONLY", "1", 1);
        if (plan == "see allocations") runtime().set_event_mask2(EventMask::enable_object_allocated).check();
        if (plan == "set a hook") runtime().set_enter_leave_function_hooks([](FunctionId) {}, nullptr, nullptr).check();
        if (plan == "hear the refusal") {
            detach(runtime(), [](const DetachRefusal& refusal) { note("refusal", refusal.reason); });
        } else {
            detach(runtime());
        }
        return ok;
    }

    Status work() {
        is_working_ = true;
        session_ = *EventPipeSession::start(runtime(), {{"Subjects-Host"}});
        return runtime().set_event_mask2(EventMask::monitor_exceptions | EventMask::enable_stack_snapshot);
    }

    Status profiler_attach_complete() override {
        note("attach complete", true);
        if (!is_working_) return ok;
        sampler_ = std::jthread([this](const std::stop_token& stop) {
            while (!stop.stop_requested()) {
                if (snapshot_all_threads(runtime()) && snapshots_++ == 0) note("working", "snapshots");
                std::this_thread::sleep_for(std::chrono::milliseconds(2));
            }
        });
        return ok;
    }

    Status exception_thrown(ObjectId) override {
        if (exceptions_++ == 0) note("working", "callbacks");
        return ok;
    }

    Status event_pipe_event_delivered(const DeliveredEvent& event) override {
        // Once the runtime has agreed to the detach, it refuses the calls that decoding makes.
        if (parse_event_metadata(event.metadata)->name == "Leave") detach(runtime());
        return ok;
    }

    Status profiler_detach_succeeded() override {
        note("step", "detached");
        return ok;
    }

    bool is_working_ = false;
    EventPipeSession session_;
    std::atomic<int> exceptions_ = 0;
    int snapshots_ = 0;
    std::jthread sampler_;
};

TEST_PROFILER(Visitor, "visitor");

}  // namespace
}  // namespace clrscope::tests
