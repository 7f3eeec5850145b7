// The one model that every input becomes. Inputs are merged by adding them to the same Profile.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/failure.h"
#include "profile/metric.h"
#include "recording/records.h"

namespace clrscope::profile {

// An index into one of a Profile's vectors.
using Index = uint32_t;
using recording::FrameKind;
using recording::Tier;

constexpr size_t most_samples = 100'000'000;
constexpr size_t most_stacks = 100'000'000;
// A few bytes of a recording can stand for a long name, so what its definitions take in memory has a limit.
constexpr size_t most_definition_bytes = size_t{2} << 30;
// Holding the sum of all values under this keeps every later sum from overflowing.
constexpr uint64_t largest_total = INT64_MAX;

// A managed function as its assembly's metadata names it, for output that a compiler reads.
struct Declaration {
    std::vector<std::string> types;  // outermost first: {"Cart`1", "<SaveAsync>d__4"}; none for emitted code
    std::string method;              // "MoveNext"
    // One for each generic parameter of the type: "System.Int32", or empty where the recording does not tell.
    std::vector<std::string> type_arguments;
};

// What runs. Several can share a name (instantiations, or one method in two processes); analysis merges those.
constexpr std::string_view inlined_mark = " [inlined]";

struct Function {
    FrameKind kind = FrameKind::unknown;
    std::string name;
    std::string glob_name;   // what a GLOB is matched against
    std::string module;      // the assembly or the native file
    std::string name_space;  // managed functions
    std::string type;        // managed functions, with its namespace
    Declaration declaration;
    bool is_inlined = false;  // then `name` ends in `inlined_mark`, and `glob_name` does not

    // For what is not a function: `[kernel]`, `[stub]`, `[truncated]`, `[unknown]`.
    static Function bracketed(FrameKind kind);
    // For what was allocated or thrown: `[System.Byte[]]`. It takes the runtime's own name for the type.
    static Function of_type(std::string_view runtime_name);
    // The same whether or not it is inlined.
    std::string_view method_name() const;
    // A name copied whole from a report matches too.
    bool matches(std::string_view glob) const;
};

struct Frame {
    Index function = 0;
    Tier tier = Tier::none;
    Index file = 0;     // in Profile::files
    uint32_t line = 0;  // from 1; 0 if unknown
};

// A caller's stack plus one frame. A stack comes after its parent, so one forward loop replaces recursion.
struct Stack {
    Index parent = 0;
    Index frame = 0;

    bool operator==(const Stack&) const = default;
};
constexpr Index empty_stack = 0;

struct Thread {
    Index process = 0;
    uint32_t os_id = 0;
    std::string name;
};

// For a sample whose source is not a recording.
constexpr Index no_thread = UINT32_MAX;

struct Sample {
    int64_t time_ns = 0;  // from its process's start; below 0 for an object from before a gap in its periods
    Index thread = no_thread;
    Index stack = 0;
};

struct Tally {
    uint64_t samples = 0;
    uint64_t user_samples = 0;
    uint64_t user_ns = 0;
    uint64_t kernel_ns = 0;

    uint64_t cpu_ns() const { return user_ns + kernel_ns; }
    void add(uint64_t user, uint64_t kernel);
};

// What the sampled objects that were alive at a time stand for.
struct LiveHeap {
    int64_t time_ns = 0;
    uint64_t bytes = 0;
};

// Describes the whole of what was recorded: filters change only `is_selected`.
struct Process {
    Index source = 0;
    recording::ProcessRecord identity;
    std::optional<recording::SamplingRecord> sampling;
    std::optional<recording::TracingRecord> tracing;
    std::optional<recording::PeriodRecord> period;  // the first, once several have been joined
    recording::EventsRecord events{recording::Events::cpu};
    std::vector<recording::CollectionRecord> collections;
    std::vector<recording::CompilationRecord> compilations;
    std::vector<LiveHeap> live_heap;              // in order of time; one for each change
    std::vector<int64_t> heap_ages_ns;            // in a period: at its start, for each of its `heap` samples in turn
    std::optional<recording::UsageRecord> usage;  // the latest
    std::vector<recording::LossRecord> losses;    // one for each reason
    std::vector<std::string> notices;
    std::optional<int64_t> first_sample_ns;
    int64_t duration_ns = 0;
    bool ended = false;
    bool is_selected = true;
    uint64_t traced_calls = 0;
    uint64_t traced_ns = 0;
    Tally sampled;
    Tally sampled_until_usage;  // a killed process has samples that its last `usage` does not count

    // The CPU time of the samples, as a fraction of the kernel's count.
    std::optional<double> coverage() const;
    // User-time samples for each second of user time. That time is the kernel's count less the sampled kernel time:
    // the samples' own weights would not show what was missed.
    std::optional<double> reached_hz() const;
};

// One input file.
struct Source {
    std::string path;
    std::vector<Metric> metrics;
    bool is_recording = false;  // others have only names: no processes, threads, times, modules or tiers
    bool is_trace = false;      // a recording with one sample for each path of calls, and no times or tiers
    uint32_t format_version = 0;
    bool cut_short = false;
    std::optional<Failure> damage;
};

class Profile {
public:
    std::vector<Source> sources;
    std::vector<Process> processes;
    std::vector<Thread> threads;
    std::vector<Function> functions;
    std::vector<std::string> files{""};  // of source code
    std::vector<Frame> frames;
    std::vector<Stack> stacks{Stack{}};
    uint64_t hidden_idle_ns = 0;  // the blocked time that `hide_idle_time` has taken out

    const std::vector<Sample>& samples() const { return samples_; }
    void set_stack(size_t sample, Index stack) { samples_[sample].stack = stack; }
    // Spares the copying as they grow. Room that is never used costs no memory.
    void expect_samples(size_t count) { samples_.reserve(std::min(samples_.size() + count, most_samples)); }
    // Each returns false, and adds nothing, past the limits above.
    bool add_cpu_sample(Sample sample, uint64_t user_ns, uint64_t kernel_ns);
    bool add_counted_sample(Sample sample, uint64_t count);
    bool add_traced_path(Sample sample, uint64_t calls, uint64_t self_ns);
    // It is no CPU sample, and so has 0 for `samples`. What is `blocked` counts as `wall` too.
    bool add_event(Sample sample, Metric metric, uint64_t amount);

    uint64_t value(Metric metric, size_t sample) const {
        if (metric == Metric::cpu) return stored(Metric::user, sample) + stored(Metric::kernel, sample);
        if (metric == Metric::wall) return stored(Metric::wall, sample) + stored(Metric::blocked, sample);
        return stored(metric, sample);
    }
    uint64_t total(Metric metric) const;

    // Keeps the samples for which `keep(sample)`, which may change the sample, is true.
    template <class Predicate>
    void keep_samples(Predicate keep) {
        std::vector<bool> kept(samples_.size());
        for (size_t i = 0; i < samples_.size(); ++i) kept[i] = keep(samples_[i]);
        compact(kept);
    }

    // Those that every source has, the default first.
    std::vector<Metric> metrics() const;
    bool has(Metric metric) const;
    // An empty name gives the default.
    Expected<Metric> metric_named(std::string_view name) const;
    // Fails unless every source is a recording. `what` is the option or format that needs one.
    Expected<> require_recordings(std::string_view what) const;
    // The same, and none may be a trace.
    Expected<> require_samples(std::string_view what) const;
    // The first damaged source's failure.
    Expected<> intact() const;

    // When the earliest process began to be recorded.
    uint64_t start_unix_ns() const;
    const Function& function_of(Index frame) const { return functions[frames[frame].function]; }

private:
    static uint64_t usual_value(Metric metric) { return metric == Metric::samples ? 1 : 0; }
    uint64_t stored(Metric metric, size_t sample) const {
        const auto& column = columns_[static_cast<size_t>(metric)];
        return sample < column.size() ? column[sample] : usual_value(metric);
    }
    bool admit(Sample sample, uint64_t amount);
    void store_for_last_sample(Metric metric, uint64_t amount);
    void compact(const std::vector<bool>& kept);

    std::vector<Sample> samples_;
    // A column ends at its last unusual value, so a metric that a profile lacks costs nothing.
    std::array<std::vector<uint64_t>, metric_count> columns_;
    uint64_t sum_of_values_ = 0;
};

// For an input that one of the limits above turned away.
Failure past_limits(const std::string& path);

}  // namespace clrscope::profile
