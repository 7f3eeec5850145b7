// The one model that every input becomes. Inputs are merged by adding them to the same Profile.
#include "profile/profile.h"

#include <algorithm>
#include <numeric>

#include "base/glob.h"
#include "metadata/runtime_type_name.h"

namespace clrscope::profile {
namespace {

template <class T>
void keep_marked(std::vector<T>& items, const std::vector<bool>& kept) {
    size_t count = 0;
    for (size_t i = 0; i < items.size(); ++i) {
        if (kept[i]) items[count++] = items[i];
    }
    items.resize(count);
}

bool has_metric(const Source& source, std::string_view name) {
    return std::ranges::any_of(source.metrics, [&](Metric metric) { return name_of(metric) == name; });
}

}  // namespace

Function Function::bracketed(FrameKind kind) {
    const auto named = [](FrameKind known, const char* name) { return Function{known, name, name}; };
    switch (kind) {
        case FrameKind::kernel: return named(kind, "[kernel]");
        case FrameKind::stub: return named(kind, "[stub]");
        case FrameKind::truncated: return named(kind, "[truncated]");
        case FrameKind::native: return named(kind, "[native]");
        default: return named(FrameKind::unknown, "[unknown]");
    }
}

Function Function::of_type(std::string_view runtime_name) {
    const std::string name = metadata::respell_runtime_type_name(runtime_name);
    return {FrameKind::type, "[" + name + "]", name};
}

std::string_view Function::method_name() const {
    const std::string_view whole = name;
    return is_inlined && whole.ends_with(inlined_mark) ? whole.substr(0, whole.size() - inlined_mark.size()) : whole;
}

bool Function::matches(std::string_view glob) const {
    return glob == name || glob == method_name() || glob_matches(glob, glob_name);
}

void Tally::add(uint64_t user, uint64_t kernel) {
    ++samples;
    user_samples += user != 0 ? 1 : 0;
    user_ns += user;
    kernel_ns += kernel;
}

std::optional<double> Process::coverage() const {
    if (tracing || !usage || usage->program_cpu_ns == 0) return std::nullopt;
    return static_cast<double>(sampled_until_usage.cpu_ns()) / static_cast<double>(usage->program_cpu_ns);
}

std::optional<double> Process::reached_hz() const {
    if (tracing || !usage || usage->program_cpu_ns <= sampled_until_usage.kernel_ns) return std::nullopt;
    const auto user_ns = static_cast<double>(usage->program_cpu_ns - sampled_until_usage.kernel_ns);
    return static_cast<double>(sampled_until_usage.user_samples) * 1e9 / user_ns;
}

bool Profile::add_cpu_sample(Sample sample, uint64_t user_ns, uint64_t kernel_ns) {
    if (std::max(user_ns, kernel_ns) > largest_total || !admit(sample, user_ns + kernel_ns)) return false;
    store_for_last_sample(Metric::user, user_ns);
    store_for_last_sample(Metric::kernel, kernel_ns);
    return true;
}

bool Profile::add_counted_sample(Sample sample, uint64_t count) {
    if (!admit(sample, count)) return false;
    store_for_last_sample(Metric::samples, count);
    return true;
}

bool Profile::add_traced_path(Sample sample, uint64_t calls, uint64_t self_ns) {
    if (std::max(calls, self_ns) > largest_total || !admit(sample, calls + self_ns)) return false;
    store_for_last_sample(Metric::calls, calls);
    store_for_last_sample(Metric::time, self_ns);
    return true;
}

bool Profile::add_event(Sample sample, Metric metric, uint64_t amount) {
    if (!admit(sample, amount)) return false;
    store_for_last_sample(Metric::samples, 0);
    store_for_last_sample(metric, amount);
    return true;
}

bool Profile::admit(Sample sample, uint64_t amount) {
    if (samples_.size() >= most_samples || amount > largest_total - sum_of_values_) return false;
    sum_of_values_ += amount;
    samples_.push_back(sample);
    return true;
}

void Profile::store_for_last_sample(Metric metric, uint64_t amount) {
    if (amount == usual_value(metric)) return;
    auto& column = columns_[static_cast<size_t>(metric)];
    if (column.empty()) column.reserve(samples_.capacity());
    column.resize(samples_.size() - 1, usual_value(metric));
    column.push_back(amount);
}

void Profile::compact(const std::vector<bool>& kept) {
    keep_marked(samples_, kept);
    for (auto& column : columns_) keep_marked(column, kept);
}

uint64_t Profile::total(Metric metric) const {
    const auto sum_of = [this](Metric part) {
        const auto& column = columns_[static_cast<size_t>(part)];
        return std::reduce(column.begin(), column.end(), usual_value(part) * (samples_.size() - column.size()));
    };
    if (metric == Metric::cpu) return sum_of(Metric::user) + sum_of(Metric::kernel);
    return sum_of(metric) + (metric == Metric::wall ? sum_of(Metric::blocked) : 0);
}

std::vector<Metric> Profile::metrics() const {
    std::vector<Metric> common;
    for (size_t i = 0; i < metric_count; ++i) {
        const auto metric = static_cast<Metric>(i);
        if (std::ranges::all_of(sources, [&](const Source& source) { return has_metric(source, name_of(metric)); })) {
            common.push_back(metric);
        }
    }
    return common;
}

bool Profile::has(Metric metric) const { return std::ranges::count(metrics(), metric) != 0; }

Expected<Metric> Profile::metric_named(std::string_view name) const {
    if (metrics().empty()) {
        const auto trace = std::ranges::find_if(sources, &Source::is_trace);
        return fail(trace != sources.end() ? trace->path + " is a trace, and cannot be merged with sampled stacks"
                                           : "the files have no metric in common, so they cannot be merged",
                    "Give one kind of file.");
    }
    std::string names;
    for (const Metric metric : metrics()) {
        if (name.empty() || name_of(metric) == name) return metric;
        names += names.empty() ? "" : ", ";
        names += name_of(metric);
    }
    const std::string cure = (sources.size() == 1 ? "It has: " : "The files all have: ") + names + ".";
    const auto lacking = std::ranges::find_if(sources, [&](const Source& each) { return !has_metric(each, name); });
    if (lacking == sources.end() || !is_metric_name(name)) {
        return fail_usage("'" + std::string(name) + "' is not a metric", "Give --by one of: " + names + ".");
    }
    return fail(lacking->path + " has no metric '" + std::string(name) + "'", cure + " Choose one with --by.");
}

Expected<> Profile::require_recordings(std::string_view what) const {
    for (const Source& source : sources) {
        if (source.is_recording) continue;
        return fail(std::string(what) + " needs a recording, and " + source.path + " has only stacks and their samples",
                    "Use the .clrscope file that it was made from.");
    }
    return {};
}

Expected<> Profile::require_samples(std::string_view what) const {
    const auto trace = std::ranges::find_if(sources, &Source::is_trace);
    if (trace == sources.end()) return require_recordings(what);
    return fail(std::string(what) + " needs samples, and " + trace->path + " is a trace",
                "A trace has the calls and time of each call path, and no timeline, tiers or CPU time. Leave that out, "
                "or use clrscope record.");
}

Expected<> Profile::intact() const {
    for (const Source& source : sources) {
        if (source.damage) return fail(*source.damage);
    }
    return {};
}

uint64_t Profile::start_unix_ns() const {
    std::optional<uint64_t> start;
    for (const Process& process : processes) {
        start = std::min(start.value_or(UINT64_MAX), process.identity.start_unix_ns);
    }
    return start.value_or(0);
}

Failure past_limits(const std::string& path) {
    return {path + " is past a limit: 100 million samples or stacks, 2 GB of names, or values that add up to 2^63",
            "Give fewer files at once, or record for less time or at a lower --rate."};
}

}  // namespace clrscope::profile
