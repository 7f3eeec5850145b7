// The enums and small structures of the profiling API, in the runtime's layout.
#pragma once

#include <cstddef>
#include <cstdint>

#include "clrscope/com/unknown.h"
#include "clrscope/flags.h"
#include "clrscope/ids.h"
#include "clrscope/tokens.h"

namespace clrscope {

// COR_PRF_RUNTIME_TYPE
enum class RuntimeType : std::uint32_t {
    desktop_clr = 1,
    core_clr = 2,
};

// COR_PRF_MODULE_FLAGS. CoreCLR sets `ngen` for a ReadyToRun image.
enum class ModuleFlags : std::uint32_t {
    none = 0,
    disk = 0x1,
    ngen = 0x2,
    dynamic = 0x4,
    collectible = 0x8,
    resource = 0x10,
    flat_layout = 0x20,
    windows_runtime = 0x40,
};
template <>
inline constexpr bool is_flag_set<ModuleFlags> = true;

// COR_PRF_JIT_CACHE
enum class JitCache : std::uint32_t {
    function_found = 0,
    function_not_found = 1,
};

// COR_PRF_TRANSITION_REASON
enum class TransitionReason : std::uint32_t {
    call = 0,
    returning = 1,
};

// COR_PRF_SUSPEND_REASON
enum class SuspendReason : std::uint32_t {
    other = 0,
    for_gc = 1,
    for_app_domain_shutdown = 2,
    for_code_pitching = 3,
    for_shutdown = 4,
    for_inproc_debugger = 6,
    for_gc_prep = 7,
    for_rejit = 8,
    for_profiler = 9,
};

// COR_PRF_GC_REASON
enum class GcReason : std::uint32_t {
    other = 0,
    induced = 1,
};

// COR_PRF_GC_ROOT_KIND
enum class GcRootKind : std::uint32_t {
    other = 0,
    stack = 1,
    finalizer = 2,
    handle = 3,
};

// COR_PRF_GC_ROOT_FLAGS
enum class GcRootFlags : std::uint32_t {
    none = 0,
    pinning = 0x1,
    weak_ref = 0x2,
    interior = 0x4,
    ref_counted = 0x8,
};
template <>
inline constexpr bool is_flag_set<GcRootFlags> = true;

// COR_PRF_GC_GENERATION
enum class GcGeneration : std::uint32_t {
    gen0 = 0,
    gen1 = 1,
    gen2 = 2,
    large_object_heap = 3,
    pinned_object_heap = 4,
};

// COR_PRF_FINALIZER_FLAGS
enum class FinalizerFlags : std::uint32_t {
    none = 0,
    critical = 0x1,
};
template <>
inline constexpr bool is_flag_set<FinalizerFlags> = true;

// COR_PRF_HANDLE_TYPE
enum class HandleType : std::uint32_t {
    weak = 1,
    strong = 2,
    pinned = 3,
};

// COR_PRF_STATIC_TYPE
enum class StaticType : std::uint32_t {
    not_a_static = 0,
    app_domain_static = 0x1,
    thread_static = 0x2,
    context_static = 0x4,
    rva_static = 0x8,
};
template <>
inline constexpr bool is_flag_set<StaticType> = true;

// COR_PRF_CLAUSE_TYPE
enum class ClauseType : std::uint32_t {
    none = 0,
    filter = 1,
    catch_handler = 2,
    finally_handler = 3,
};

// COR_PRF_SNAPSHOT_INFO
enum class SnapshotFlags : std::uint32_t {
    none = 0,
    register_context = 0x1,
    x86_optimized = 0x2,
};
template <>
inline constexpr bool is_flag_set<SnapshotFlags> = true;

// COR_PRF_REJIT_FLAGS
enum class ReJitFlags : std::uint32_t {
    none = 0,
    block_inlining = 0x1,
    inlining_callbacks = 0x2,
};
template <>
inline constexpr bool is_flag_set<ReJitFlags> = true;

// COR_PRF_CODEGEN_FLAGS
enum class CodegenFlags : std::uint32_t {
    none = 0,
    disable_inlining = 0x1,
    disable_all_optimizations = 0x2,
};
template <>
inline constexpr bool is_flag_set<CodegenFlags> = true;

// COR_PRF_EVENTPIPE_LEVEL
enum class EventLevel : std::uint32_t {
    log_always = 0,
    critical = 1,
    error = 2,
    warning = 3,
    informational = 4,
    verbose = 5,
};

// COR_PRF_EVENTPIPE_PARAM_TYPE
enum class EventParameterType : std::uint32_t {
    none = 0,
    object = 1,
    boolean = 3,
    character = 4,
    int8 = 5,
    uint8 = 6,
    int16 = 7,
    uint16 = 8,
    int32 = 9,
    uint32 = 10,
    int64 = 11,
    uint64 = 12,
    float32 = 13,
    float64 = 14,
    decimal = 15,
    date_time = 16,
    guid = 17,
    string = 18,
    array = 19,
};

// COR_PRF_FUNCTION: a function, and which of its IL bodies. The original body is `ReJitId{}`.
struct FunctionVersion {
    FunctionId function{};
    ReJitId rejit{};

    auto operator<=>(const FunctionVersion&) const = default;
};

// COR_PRF_METHOD
struct ModuleMethod {
    ModuleId module{};
    MethodDefToken token{};

    auto operator<=>(const ModuleMethod&) const = default;
};

// COR_PRF_CODE_INFO
struct CodeRange {
    Address start = 0;
    std::size_t size = 0;

    auto operator<=>(const CodeRange&) const = default;
};

// COR_IL_MAP
struct IlMapEntry {
    std::uint32_t old_offset = 0;
    std::uint32_t new_offset = 0;
    Bool is_accurate{1};
};

// COR_DEBUG_IL_TO_NATIVE_MAP
struct IlToNativeMapEntry {
    // What il_offset is for native code that no instruction gave rise to.
    static constexpr std::uint32_t no_mapping = 0xffffffff;
    static constexpr std::uint32_t prolog = 0xfffffffe;
    static constexpr std::uint32_t epilog = 0xfffffffd;

    std::uint32_t il_offset = 0;
    std::uint32_t native_start_offset = 0;
    std::uint32_t native_end_offset = 0;
};

// COR_FIELD_OFFSET
struct FieldOffset {
    FieldDefToken field{};
    std::uint32_t offset = 0;
};

// COR_PRF_GC_GENERATION_RANGE
struct GenerationRange {
    GcGeneration generation{};
    ObjectId start{};
    std::uintptr_t length = 0;
    std::uintptr_t length_reserved = 0;
};

// COR_PRF_NONGC_HEAP_RANGE
struct NonGcHeapRange {
    ObjectId start{};
    std::uintptr_t length = 0;
    std::uintptr_t length_reserved = 0;
};

// COR_PRF_EX_CLAUSE_INFO
struct ExceptionClauseInfo {
    ClauseType type{};
    Address program_counter = 0;
    Address frame_pointer = 0;
    Address shadow_stack_pointer = 0;
};

// COR_PRF_FUNCTION_ARGUMENT_RANGE
struct ArgumentRange {
    Address start = 0;
    std::uint32_t length = 0;
};

}  // namespace clrscope
