// The COM object that stands for an author's Profiler before the runtime.
#pragma once

#include "clr/counted_object.h"
#include "clrscope/com/callback.h"
#include "clrscope/entry_point.h"

namespace clrscope::detail {

struct CallbackObject
    : clr::CountedObject<CallbackObject, com::ICorProfilerCallback, com::ICorProfilerCallback2,
                         com::ICorProfilerCallback3, com::ICorProfilerCallback4, com::ICorProfilerCallback5,
                         com::ICorProfilerCallback6, com::ICorProfilerCallback7, com::ICorProfilerCallback8,
                         com::ICorProfilerCallback9, com::ICorProfilerCallback10, com::ICorProfilerCallback11> {
    // Throws what the profiler's constructor throws.
    explicit CallbackObject(const ProfilerClass& declared);
    ~CallbackObject();

    // Gives the profiler its Runtime, unless that is older than it accepts.
    Status accept_runtime(com::Object* info);

    Profiler* const profiler;
    const bool reads_thread_names;
};

}  // namespace clrscope::detail
