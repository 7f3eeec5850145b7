// The records of a recording. docs/recording-format.md describes them on disk.
//
// Kinds, enum values and field order are the format. New fields go at the end of a record, and nothing is removed.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "metadata/method_name.h"

namespace clrscope::recording {

// Modules, methods, frames and stacks are numbered from 1 in the order that a process defines them. 0 is "none".
using Id = uint32_t;

// Microseconds since ProcessRecord::start_unix_ns.
enum class Time : int64_t {};

// The first record of a process. A later one replaces it.
struct ProcessRecord {
    static constexpr uint32_t kind = 2;
    uint32_t pid = 0;
    uint32_t parent_pid = 0;
    std::string name;  // the entry assembly's, or the executable's
    std::vector<std::string> command_line;
    std::string runtime;          // "CoreCLR" or "Mono"
    std::string runtime_version;  // "10.0.1"
    std::string platform;         // "linux-x64"
    std::string gc_mode;          // "workstation" or "server"; on Mono "sgen"
    uint32_t processors = 0;
    bool attached = false;  // as opposed to recorded from its start
    uint64_t start_unix_ns = 0;
    std::string agent_version;

    auto fields() {
        return std::tie(pid, parent_pid, name, command_line, runtime, runtime_version, platform, gc_mode, processors,
                        attached, start_unix_ns, agent_version);
    }
};

enum class Clock : uint32_t {
    perf_and_timer = 1,  // user time at the rate asked for, kernel time at the kernel's tick
    timer = 2,           // both at the kernel's tick, at most
    cycles = 3,          // Windows: at the rate asked for, weighed by cycle counts and split by thread times
    thread_times = 4,    // Wine: at the tick of the thread times, at most
};

// How CPU samples are taken. A later one replaces it.
struct SamplingRecord {
    static constexpr uint32_t kind = 3;
    Clock clock = Clock::timer;
    uint32_t requested_hz = 0;
    uint32_t kernel_tick_hz = 0;

    auto fields() { return std::tie(clock, requested_hz, kernel_tick_hz); }
};

// Comes before the thread's first sample, and again when it is renamed.
struct ThreadRecord {
    static constexpr uint32_t kind = 4;
    Id thread = 0;  // unique in the process, unlike os_id, which the system reuses
    uint32_t os_id = 0;
    std::string name;

    auto fields() { return std::tie(thread, os_id, name); }
};

struct ModuleRecord {
    static constexpr uint32_t kind = 5;
    bool managed = false;
    std::string name;  // the assembly's ("System.Linq") or the file's ("libc.so.6")
    std::string path;
    std::string identity;  // the MVID, the ELF build id in hex, or PeImage::build_id
    std::string pdb_id;

    auto fields() { return std::tie(managed, name, path, identity, pdb_id); }
};

// One instantiation of a managed method.
struct MethodRecord {
    static constexpr uint32_t kind = 6;
    Id module = 0;
    uint32_t token = 0;  // 0 for a dynamic method
    metadata::MethodDescription description;
    std::vector<std::string> type_arguments;  // metadata names: "System.Int32", "System.__Canon"
    std::vector<std::string> method_arguments;

    auto fields() { return std::tie(module, token, description, type_arguments, method_arguments); }
};

enum class FrameKind : uint32_t { unknown = 0, managed = 1, native = 2, kernel = 3, stub = 4, truncated = 5 };
enum class Tier : uint32_t { none = 0, unoptimised = 1, precompiled = 2, optimised = 3 };

struct FrameRecord {
    static constexpr uint32_t kind = 7;
    FrameKind what = FrameKind::unknown;
    Id method = 0;           // managed frames
    Tier tier = Tier::none;  // managed frames
    Id module = 0;           // native frames
    uint64_t function = 0;   // native frames: where the function starts, as an address of the ELF file or an RVA
    uint32_t offset = 0;     // from the start of the function's machine code; for callers, inside the call

    auto fields() { return std::tie(what, method, tier, module, function, offset); }
};

// Defines one stack for each of `frames`: the first is `parent` plus a callee, and each next one adds a callee to it.
struct StacksRecord {
    static constexpr uint32_t kind = 8;
    Id parent = 0;
    std::vector<Id> frames;

    auto fields() { return std::tie(parent, frames); }
};

enum class ValueKind : uint32_t { user_ns = 1, kernel_ns = 2, calls = 3, self_ns = 4 };

struct Value {
    ValueKind what = ValueKind::user_ns;
    uint64_t amount = 0;

    auto fields() { return std::tie(what, amount); }
};

struct Label {
    std::string key;
    std::string text;

    auto fields() { return std::tie(key, text); }
};

// A sample with kernel time has a stack that ends in a kernel frame. In a trace, a sample is what its thread's path of
// calls has gained since the last one.
struct SampleRecord {
    static constexpr uint32_t kind = 9;
    Time time{};
    Id thread = 0;
    Id stack = 0;
    std::vector<Value> values;
    std::vector<Label> labels;

    auto fields() { return std::tie(time, thread, stack, values, labels); }
};

// Samples, or CPU time, that the recording lacks. Records with one reason add up.
struct LossRecord {
    static constexpr uint32_t kind = 10;
    std::string reason;  // "the agent's buffer was full"
    uint64_t samples = 0;
    uint64_t cpu_ns = 0;

    auto fields() { return std::tie(reason, samples, cpu_ns); }
};

// Something that the reader of a report should know, in whole sentences.
struct NoticeRecord {
    static constexpr uint32_t kind = 11;
    std::string text;

    auto fields() { return std::tie(text); }
};

// The name of a native function. It may come before or after the frames that it names.
struct SymbolRecord {
    static constexpr uint32_t kind = 12;
    Id module = 0;
    uint64_t function = 0;
    std::string name;  // as in the symbol table, not demangled

    auto fields() { return std::tie(module, function, name); }
};

// The kernel's own count of CPU time since the recording began, to check the samples against.
struct UsageRecord {
    static constexpr uint32_t kind = 13;
    Time time{};
    uint64_t program_cpu_ns = 0;  // all threads but the agent's
    uint64_t agent_cpu_ns = 0;

    auto fields() { return std::tie(time, program_cpu_ns, agent_cpu_ns); }
};

// Missing when the process or the tool was killed.
struct EndRecord {
    static constexpr uint32_t kind = 14;
    Time time{};

    auto fields() { return std::tie(time); }
};

// Why a trace left a method alone.
enum class Skip : uint32_t {
    small = 1,
    excluded = 2,
    opted_out = 3,
    tail_call = 4,
    runtime_async = 5,
    intrinsic = 6,
    runtime_internal = 7,
    collectible = 8,
    not_rewritable = 9,
    precompiled = 10,
    not_prepared = 11,
};

constexpr bool is_by_choice(Skip skip) { return skip <= Skip::opted_out; }

struct SkippedMethods {
    Skip reason = Skip::small;
    uint64_t count = 0;
    std::vector<std::string> names;  // of the first few, unless they were skipped by choice

    auto fields() { return std::tie(reason, count, names); }
};

struct Pattern {
    std::string glob;
    bool has_matched = false;

    auto fields() { return std::tie(glob, has_matched); }
};

// Marks a process as traced, before its first sample. A later one replaces it.
struct TracingRecord {
    static constexpr uint32_t kind = 15;
    bool is_timed = false;
    uint64_t probe_ps = 0;       // what the probes add to a call
    uint64_t subtracted_ns = 0;  // the probes' time, which the samples leave out
    uint32_t most_paths = 0;
    bool is_truncated = false;
    uint64_t traced_methods = 0;
    std::vector<SkippedMethods> skipped;
    std::vector<Pattern> includes;
    std::vector<Pattern> excludes;

    auto fields() {
        return std::tie(is_timed, probe_ps, subtracted_ns, most_paths, is_truncated, traced_methods, skipped, includes,
                        excludes);
    }
};

using Record =
    std::variant<ProcessRecord, SamplingRecord, ThreadRecord, ModuleRecord, MethodRecord, FrameRecord, StacksRecord,
                 SampleRecord, LossRecord, NoticeRecord, SymbolRecord, UsageRecord, EndRecord, TracingRecord>;

}  // namespace clrscope::recording
