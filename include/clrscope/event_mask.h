// The callbacks and features that a profiler asks the runtime for.
#pragma once

#include <cstdint>

#include "clrscope/flags.h"

namespace clrscope {

// COR_PRF_MONITOR
enum class EventMask : std::uint32_t {
    none = 0x0,
    monitor_function_unloads = 0x1,
    monitor_class_loads = 0x2,
    monitor_module_loads = 0x4,
    monitor_assembly_loads = 0x8,
    monitor_app_domain_loads = 0x10,
    monitor_jit_compilation = 0x20,
    monitor_exceptions = 0x40,
    monitor_gc = 0x80,
    monitor_object_allocated = 0x100,
    monitor_threads = 0x200,
    monitor_remoting = 0x400,
    monitor_code_transitions = 0x800,
    monitor_enter_leave = 0x1000,
    monitor_ccw = 0x2000,
    monitor_remoting_cookie = 0x4400,
    monitor_remoting_async = 0x8400,
    monitor_suspends = 0x10000,
    monitor_cache_searches = 0x20000,
    enable_rejit = 0x40000,
    enable_inproc_debugging = 0x80000,
    enable_jit_maps = 0x100000,
    disable_inlining = 0x200000,
    disable_optimizations = 0x400000,
    enable_object_allocated = 0x800000,
    monitor_clr_exceptions = 0x1000000,
    monitor_all = 0x107ffff,
    enable_function_args = 0x2000000,
    enable_function_retval = 0x4000000,
    enable_frame_info = 0x8000000,
    enable_stack_snapshot = 0x10000000,
    use_profile_images = 0x20000000,
    disable_transparency_checks_under_full_trust = 0x40000000,
    disable_all_ngen_images = 0x80000000,
    all = 0x8fffffff,

    // The runtime's own groups of the flags above.
    require_profile_image = use_profile_images | monitor_code_transitions | monitor_enter_leave,
    allowable_after_attach = monitor_class_loads | monitor_module_loads | monitor_assembly_loads |
                             monitor_app_domain_loads | monitor_jit_compilation | monitor_exceptions | monitor_gc |
                             monitor_threads | monitor_suspends | enable_rejit | enable_stack_snapshot,
    allowable_notification_profiler =
        monitor_function_unloads | monitor_class_loads | monitor_module_loads | monitor_assembly_loads |
        monitor_app_domain_loads | monitor_jit_compilation | monitor_exceptions | monitor_object_allocated |
        monitor_threads | monitor_code_transitions | monitor_ccw | monitor_suspends | monitor_cache_searches |
        disable_inlining | disable_optimizations | enable_object_allocated | monitor_clr_exceptions |
        enable_stack_snapshot | use_profile_images | disable_all_ngen_images,
    // From .NET 10 on, disable_inlining and disable_optimizations can be changed after all, also after an attach.
    monitor_immutable = monitor_code_transitions | monitor_remoting_cookie | monitor_remoting_async |
                        enable_inproc_debugging | enable_jit_maps | disable_inlining | disable_optimizations |
                        enable_object_allocated | enable_function_args | enable_function_retval | enable_frame_info |
                        use_profile_images | disable_transparency_checks_under_full_trust | disable_all_ngen_images,
};
template <>
inline constexpr bool is_flag_set<EventMask> = true;

// COR_PRF_HIGH_MONITOR
enum class HighEventMask : std::uint32_t {
    none = 0x0,
    add_assembly_references = 0x1,
    in_memory_symbols_updated = 0x2,
    monitor_dynamic_function_unloads = 0x4,
    disable_tiered_compilation = 0x8,
    basic_gc = 0x10,
    monitor_gc_moved_objects = 0x20,
    monitor_large_object_allocated = 0x40,
    monitor_event_pipe = 0x80,
    monitor_pinned_object_allocated = 0x100,

    allowable_after_attach = in_memory_symbols_updated | monitor_dynamic_function_unloads | basic_gc |
                             monitor_gc_moved_objects | monitor_large_object_allocated | monitor_event_pipe,
    allowable_notification_profiler = allowable_after_attach | disable_tiered_compilation,
    monitor_immutable = disable_tiered_compilation,
};
template <>
inline constexpr bool is_flag_set<HighEventMask> = true;

struct EventMasks {
    EventMask low{};
    HighEventMask high{};

    bool operator==(const EventMasks&) const = default;
};

}  // namespace clrscope
