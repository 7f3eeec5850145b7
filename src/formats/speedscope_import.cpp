// Adds a speedscope file to a Profile.
#include "formats/speedscope_import.h"

#include <cmath>
#include <filesystem>

#include "base/path.h"
#include "formats/speedscope_reader.h"
#include "formats/spelled_names.h"
#include "profile/stack_index.h"

namespace clrscope::formats {
namespace {

constexpr uint64_t largest_speedscope_file = uint64_t{8} << 30;

class FileAsStream : public std::streambuf {
public:
    FileAsStream(std::string_view start, InputFile& file) : block_(start), file_(file) { offer(block_.size()); }

    std::optional<Failure> failure;

private:
    void offer(size_t count) { setg(block_.data(), block_.data(), block_.data() + count); }

    int_type underflow() override {
        block_.resize(size_t{64} << 10);
        const auto count = file_.read({reinterpret_cast<uint8_t*>(block_.data()), block_.size()});
        if (!count) failure = count.error();
        offer(count.value_or(0));
        return count.value_or(0) == 0 ? traits_type::eof() : traits_type::to_int_type(block_[0]);
    }

    std::string block_;
    InputFile& file_;
};

// dotnet-trace puts the process and the thread above a stack, and under it what the thread was doing. Those give none.
std::optional<profile::Function> function_of_dotnet_trace(const std::string& name) {
    if (name == "UNMANAGED_CODE_TIME") return profile::Function::bracketed(profile::FrameKind::native);
    if (name == "?!?") return profile::Function::bracketed(profile::FrameKind::unknown);
    const bool is_heading = name.starts_with("Process64 ") || name.starts_with("Process32 ") ||
                            name.starts_with("Thread (") || name == "Threads" || name == "(Non-Activities)" ||
                            name == "CPU_TIME";
    if (is_heading) return std::nullopt;
    const size_t mark = name.find('!');
    if (mark == std::string::npos || name.find('(', mark) == std::string::npos) return function_spelled(name);
    profile::Function method = method_spelled(name.substr(mark + 1));
    method.module = name.substr(0, mark);
    return method;
}

// The unit alone cannot tell waiting from CPU time, or the heap from allocations.
profile::Metric metric_of_file(const SpeedscopeStacks& file) {
    using profile::Metric;
    for (const Metric named : {Metric::wall, Metric::blocked, Metric::lock, Metric::heap, Metric::exception}) {
        if (name_of(named) == file.metric && unit_of(named) == file.unit) return named;
    }
    if (file.unit == profile::Unit::bytes) return Metric::alloc;
    return file.unit == profile::Unit::nanoseconds ? Metric::cpu : Metric::samples;
}

bool add_value(profile::Profile& profile, profile::Sample sample, profile::Metric metric, uint64_t value) {
    if (metric == profile::Metric::cpu) return profile.add_cpu_sample(sample, value, 0);
    if (metric == profile::Metric::samples) return profile.add_counted_sample(sample, value);
    return profile.add_event(sample, metric, value);
}

Expected<> add_stacks(profile::Profile& profile, const std::string& path, const SpeedscopeStacks& file) {
    const bool is_of_dotnet_trace = file.exporter.starts_with("Microsoft.Diagnostics.Tracing.TraceEvent");
    std::vector<std::optional<profile::Index>> frames;
    for (const std::string& name : file.frames) {
        auto function = is_of_dotnet_trace ? function_of_dotnet_trace(name) : function_spelled(name);
        frames.push_back(function ? std::optional(profile.frames.size()) : std::nullopt);
        if (!function) continue;
        profile.frames.push_back({static_cast<profile::Index>(profile.functions.size())});
        profile.functions.push_back(std::move(*function));
    }
    const profile::Metric metric = metric_of_file(file);
    profile::StackIndex index(profile.stacks);
    std::vector<profile::Index> stacks(file.values.size(), profile::empty_stack);
    for (size_t each = 1; each < stacks.size(); ++each) {
        const auto [parent, frame] = file.stacks[each];
        const std::optional<profile::Index> shown = frames[frame];
        stacks[each] = shown ? index.find_or_add({stacks[parent], *shown}) : stacks[parent];
        if (file.values[each] > profile::largest_total) return fail(profile::past_limits(path));
        const auto value = static_cast<uint64_t>(std::llround(file.values[each]));
        if (file.unit == profile::Unit::count && std::abs(file.values[each] - value) > 1e-6) {
            return fail(path + " has weights that are neither times nor whole numbers",
                        "If they are times, set each profile's \"unit\".");
        }
        if (value == 0 || stacks[each] == profile::empty_stack) continue;
        const bool is_added = add_value(profile, {.stack = stacks[each]}, metric, value);
        if (!is_added || profile.stacks.size() > profile::most_stacks) return fail(profile::past_limits(path));
    }
    profile.sources.push_back({.path = path, .metrics = {metric}});
    return {};
}

}  // namespace

bool starts_as_json(std::string_view start) {
    const auto take = [&start](std::string_view any_of) {
        start.remove_prefix(std::min(start.find_first_not_of(" \t\r\n"), start.size()));
        if (start.empty() || any_of.find(start[0]) == std::string_view::npos) return false;
        start.remove_prefix(1);
        return true;
    };
    if (start.starts_with("\ufeff")) start.remove_prefix(std::string_view("\ufeff").size());
    return take("{[") && take("\"{");
}

Expected<> add_speedscope(profile::Profile& profile, const std::string& path, std::string_view start, InputFile& file) {
    std::error_code is_a_pipe;
    if (std::filesystem::file_size(path_of(path), is_a_pipe) > largest_speedscope_file && !is_a_pipe) {
        return fail(path + " is past the limit of 8 GB for a speedscope file",
                    "Record for less time, or give folded stacks.");
    }
    FileAsStream buffer(start, file);
    std::istream json(&buffer);
    const auto stacks = read_speedscope(json);
    if (buffer.failure) return fail(*buffer.failure);
    if (!stacks) {
        return fail("cannot read " + path + " as a speedscope file: " + stacks.error().cause,
                    "Export it again, whole, in speedscope's own format. For dotnet-trace: dotnet-trace convert "
                    "--format speedscope");
    }
    return add_stacks(profile, path, *stacks);
}

}  // namespace clrscope::formats
