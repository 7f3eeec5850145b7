// The sets of callbacks that a Mono profiler can ask for, and the enums that they take.
#pragma once

#include <cstdint>

#include "clrscope/flags.h"

namespace clrscope::mono {

enum class Events : std::uint32_t {
    none = 0,
    runtime = 1 << 0,
    domains = 1 << 1,
    images = 1 << 2,
    assemblies = 1 << 3,
    classes = 1 << 4,
    vtables = 1 << 5,
    jit = 1 << 6,
    code = 1 << 7,
    call_filter = 1 << 8,
    calls = 1 << 9,
    invokes = 1 << 10,
    exceptions = 1 << 11,
    collections = 1 << 12,
    moves = 1 << 13,
    allocations = 1 << 14,
    gc_handles = 1 << 15,
    finalizers = 1 << 16,
    monitors = 1 << 17,
    threads = 1 << 18,
    samples = 1 << 19,
};

// Which of the `calls` callbacks a method raises. Mono gives a method all that any profiler asks for.
enum class CallProbes : std::uint32_t {
    none = 0,
    enter = 1 << 1,
    enter_context = 1 << 2,
    leave = 1 << 3,
    leave_context = 1 << 4,
    tail_call = 1 << 5,
    exception_leave = 1 << 6,
    every_exit = leave | tail_call | exception_leave,
};

enum class SampleMode : std::uint32_t { none = 0, process_time = 1, real_time = 2 };

struct Sampling {
    SampleMode mode = SampleMode::none;
    std::uint32_t hz = 0;

    bool operator==(const Sampling&) const = default;
};

enum class CodeKind : std::uint32_t {
    method = 0,
    method_trampoline = 1,
    unbox_trampoline = 2,
    imt_trampoline = 3,
    generics_trampoline = 4,
    specific_trampoline = 5,
    helper = 6,
    monitor = 7,
    delegate_invoke = 8,
    exception_handling = 9,
};

// In the order in which they come.
enum class GcStage : std::uint32_t {
    pre_stop_world = 6,
    pre_stop_world_locked = 10,
    post_stop_world = 7,
    start = 0,
    end = 5,
    pre_start_world = 8,
    post_start_world = 9,
    post_start_world_unlocked = 11,
};

enum class ClauseKind : std::uint32_t { typed_catch = 0, filter = 1, finally = 2, fault = 4 };

enum class GcHandleKind : std::uint32_t { weak = 0, weak_through_finalizer = 1, normal = 2, pinned = 3 };

}  // namespace clrscope::mono

namespace clrscope {

template <>
inline constexpr bool is_flag_set<mono::Events> = true;
template <>
inline constexpr bool is_flag_set<mono::CallProbes> = true;

namespace mono {
using clrscope::operator|;
using clrscope::operator&;
using clrscope::operator~;
using clrscope::operator|=;
using clrscope::operator&=;
using clrscope::has_flags;
}  // namespace mono

}  // namespace clrscope
