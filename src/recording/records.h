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
#include "recording/events.h"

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
    uint32_t own_pid = 0;     // if it knows itself by another id than the tool does, as in a container
    bool is_foreign = false;  // it had another root or user than the tool, so no reader may open its paths

    auto fields() {
        return std::tie(pid, parent_pid, name, command_line, runtime, runtime_version, platform, gc_mode, processors,
                        attached, start_unix_ns, agent_version, own_pid, is_foreign);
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

enum class FrameKind : uint32_t { unknown = 0, managed = 1, native = 2, kernel = 3, stub = 4, truncated = 5, type = 6 };
enum class Tier : uint32_t { none = 0, unoptimised = 1, precompiled = 2, optimised = 3 };

struct FrameRecord {
    static constexpr uint32_t kind = 7;
    FrameKind what = FrameKind::unknown;
    Id method = 0;            // managed frames
    Tier tier = Tier::none;   // managed frames
    Id module = 0;            // native frames
    uint64_t function = 0;    // native frames: where the function starts, as an address of the ELF file or an RVA
    uint32_t offset = 0;      // from the start of the function's machine code; for callers, inside the call
    std::string type;         // type frames: what was allocated or thrown, as the runtime names it
    bool is_inlined = false;  // managed frames: its code is a part of its caller's
    uint32_t il_place = 0;    // managed frames: the offset in the method's own IL, plus 1; 0 if unknown

    auto fields() { return std::tie(what, method, tier, module, function, offset, type, is_inlined, il_place); }
};

// Defines one stack for each of `frames`: the first is `parent` plus a callee, and each next one adds a callee to it.
struct StacksRecord {
    static constexpr uint32_t kind = 8;
    Id parent = 0;
    std::vector<Id> frames;

    auto fields() { return std::tie(parent, frames); }
};

enum class ValueKind : uint32_t {
    user_ns = 1,
    kernel_ns = 2,
    calls = 3,
    self_ns = 4,
    running_ns = 5,  // real time, on a processor or waiting for one
    blocked_ns = 6,  // real time
    lock_ns = 7,
    allocated_bytes = 8,
    exceptions = 9,
    live_bytes = 10,   // until a FreedRecord names its live_object; the sample's time is that of the allocation
    live_object = 11,  // a number, unique in the process
};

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

// What a sampled process records. Without one, it is CPU time alone. A later one replaces it.
struct EventsRecord {
    static constexpr uint32_t kind = 16;
    Events events = Events::none;
    bool is_async = false;          // resumed async methods stand under those that await them
    uint64_t wall_interval_ns = 0;  // between two looks at the blocked threads

    auto fields() { return std::tie(events, is_async, wall_interval_ns); }
};

// The times below are not of type Time, which would move the last time behind an older reader's back.

// One stop of all managed threads for the collector. A background collection has more than one, under one number.
struct CollectionRecord {
    static constexpr uint32_t kind = 17;
    uint64_t start_us = 0;
    uint64_t pause_ns = 0;
    uint32_t number = 0;  // the runtime's count of collections
    uint32_t generation = 0;
    bool is_background = false;
    std::string reason;  // "small allocation", "induced"

    auto fields() { return std::tie(start_us, pause_ns, number, generation, is_background, reason); }
};

// The JIT's work on one method, without that on others which it set off.
struct CompilationRecord {
    static constexpr uint32_t kind = 18;
    uint64_t start_us = 0;
    uint64_t duration_ns = 0;

    auto fields() { return std::tie(start_us, duration_ns); }
};

// Sampled objects that the collector has found dead.
struct FreedRecord {
    static constexpr uint32_t kind = 19;
    uint64_t time_us = 0;
    std::vector<uint64_t> objects;

    auto fields() { return std::tie(time_us, objects); }
};

// Where a managed frame is in its source. It comes after the frame.
struct LineRecord {
    static constexpr uint32_t kind = 20;
    Id frame = 0;
    std::string file;
    uint32_t line = 0;

    auto fields() { return std::tie(frame, file, line); }
};

// Marks a process's part in one period of a continuous recording.
struct PeriodRecord {
    static constexpr uint32_t kind = 21;
    uint64_t series_unix_ns = 0;  // when the process's first period began: with its id, what its periods share
    uint64_t number = 0;          // among those, from 0

    auto fields() { return std::tie(series_unix_ns, number); }
};

using Record =
    std::variant<ProcessRecord, SamplingRecord, ThreadRecord, ModuleRecord, MethodRecord, FrameRecord, StacksRecord,
                 SampleRecord, LossRecord, NoticeRecord, SymbolRecord, UsageRecord, EndRecord, TracingRecord,
                 EventsRecord, CollectionRecord, CompilationRecord, FreedRecord, LineRecord, PeriodRecord>;

}  // namespace clrscope::recording
