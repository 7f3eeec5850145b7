// Clears the way for a detach, asks for it, and explains a refusal.
#include "clrscope/detach.h"

#include <chrono>
#include <mutex>
#include <optional>
#include <thread>

#include "clr/errands.h"
#include "clr/lost_count.h"
#include "clr/running_sessions.h"
#include "clr/suspension_turn.h"
#include "clrscope/log.h"

namespace clrscope {
namespace {

DetachRefusal refusal_for(HResult code) {
    switch (code) {
        case HResult::irreversible_instrumentation_present:
            return {code, "it has set hooks, rewritten IL or asked for ReJIT. Stay loaded, and clear the event mask."};
        case HResult::immutable_flags_set:
            return {code, "its event mask has flags that can be set only at start-up. Start without them."};
        case HResult::profiler_detaching: return {code, "it is detaching already."};
        default: return {code, "the runtime answered " + to_string(code) + "."};
    }
}

Status request_between_suspensions(const Runtime& runtime) {
    while (!clr::SuspensionTurn::try_to_take()) std::this_thread::sleep_for(std::chrono::microseconds(100));
    // Zero would mean 2.5 s. The runtime looks again, later, if a callback is still running.
    constexpr std::uint32_t soonest_milliseconds = 300;
    const Status status = runtime.request_profiler_detach(soonest_milliseconds);
    clr::SuspensionTurn::give_back();
    return status;
}

std::optional<DetachRefusal> try_to_detach(const Runtime& runtime) {
    static std::mutex one_at_a_time;
    const std::lock_guard lock(one_at_a_time);
    const Result<EventMasks> masks = runtime.get_event_mask2();
    if (!masks) return refusal_for(masks.error());
    if (clr::has_runtime_lost_count_of(runtime, *masks)) {
        return {{HResult::unexpected,
                 "it is notification-only and a main profiler has left this process, so the runtime would crash. "
                 "Stay loaded."}};
    }
    // The runtime accepts no call once it has agreed, and would hand a session's events to the next profiler.
    const Status status = clr::stop_sessions_of(runtime).and_then([&] { return request_between_suspensions(runtime); });
    if (!status) return refusal_for(status.error());
    return std::nullopt;
}

bool is_too_early(const std::optional<DetachRefusal>& refusal) {
    return refusal &&
           (refusal->code == HResult::runtime_uninitialized || refusal->code == HResult::profiler_not_yet_initialized);
}

}  // namespace

void detach(const Runtime& runtime, std::function<void(const DetachRefusal&)> on_refusal) {
    clr::start_errand(runtime, "detach", [runtime, report = std::move(on_refusal)](const std::stop_token& stop) {
        std::optional<DetachRefusal> refusal;
        while (!stop.stop_requested() && is_too_early(refusal = try_to_detach(runtime)))
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        if (!refusal || stop.stop_requested()) return ok;
        report ? report(*refusal) : write_log("the profiler cannot detach: " + refusal->reason);
        return ok;
    });
}

}  // namespace clrscope
