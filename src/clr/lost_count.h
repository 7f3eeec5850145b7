// Tells whether the runtime has stopped calling a notification-only profiler.
#pragma once

#include "clrscope/runtime.h"

namespace clrscope::clr {

// When a main profiler leaves, the runtime lowers its count of notification-only ones. At zero it no longer looks at
// them, and the detach of one reads through a null pointer. The sign is that its flags have no effect.
inline bool has_runtime_lost_count_of(const Runtime& runtime, EventMasks masks) {
    if (!runtime.set_event_mask2(masks.low | EventMask::enable_stack_snapshot, masks.high)) return false;
    const Status walked = runtime.do_stack_snapshot(ThreadId{}, [](const SnapshotFrame&) { return false; });
    static_cast<void>(runtime.set_event_mask2(masks.low, masks.high));
    return walked.error() == HResult::inconsistent_with_flags;
}

}  // namespace clrscope::clr
