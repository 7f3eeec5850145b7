// The `hot` format: a folder with a list of hot functions and four call trees.
#include "formats/hot.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "analysis/hot_methods.h"
#include "base/path.h"
#include "formats/line_writer.h"

namespace clrscope::formats {
namespace {

constexpr size_t listed_functions = 100;
constexpr uint64_t nanoseconds_per_tick = 100;
constexpr std::string_view functions_file = "Result.HotFunctions.txt";
constexpr std::array<std::pair<std::string_view, profile::Metric>, 4> tree_files{{
    {"Result.HotTree.Count.txt", profile::Metric::samples},
    {"Result.HotTree.UserTime.txt", profile::Metric::user},
    {"Result.HotTree.KernelTime.txt", profile::Metric::kernel},
    {"Result.HotTree.TotalTime.txt", profile::Metric::cpu},
}};

std::string path_in(const std::string& folder, std::string_view file) { return path_text(path_of(folder) / file); }

Expected<> write_functions(const analysis::CallTree& tree, const std::string& path) {
    auto output = LineWriter::to_file(path);
    if (!output) return fail(output.error());
    auto methods = analysis::hot_methods(tree, analysis::Order::total);
    methods.resize(std::min(methods.size(), listed_functions));
    output->write_line("Samples\tName");
    for (const analysis::HotMethod& method : methods) {
        output->write_line(fmt::format("{}\t{}", method.total, on_one_line(tree.entries[method.entry].name)));
    }
    return output->finish();
}

Expected<> write_tree(const analysis::CallTree& tree, profile::Unit unit, const std::string& path) {
    auto output = LineWriter::to_file(path);
    if (!output) return fail(output.error());
    const uint64_t divisor = unit == profile::Unit::nanoseconds ? nanoseconds_per_tick : 1;
    output->write_line(fmt::format("100.00% All ({})", tree.total / divisor));
    for (const analysis::Node& node : tree.nodes) {
        const double percent = 100.0 * static_cast<double>(node.total) / static_cast<double>(tree.total);
        output->write_line(fmt::format("{}{:.2f}% {} ({})", std::string(node.depth + 1, '\t'), percent,
                                       on_one_line(tree.entries[node.entry].name), node.total / divisor));
    }
    return output->finish();
}

// Running time is counted at the same interval as blocked time, or a faster clock would give it the larger share.
analysis::CallTree tree_of_looks(const profile::Profile& profile, profile::Metric metric) {
    constexpr uint64_t assumed_interval_ns = 1'000'000;
    uint64_t interval_ns = UINT64_MAX;
    for (const profile::Process& process : profile.processes) {
        const uint64_t own_ns = process.events.wall_interval_ns;
        if (process.is_selected && own_ns != 0) interval_ns = std::min(interval_ns, own_ns);
    }
    if (interval_ns == UINT64_MAX) interval_ns = assumed_interval_ns;
    std::vector<uint64_t> own_ns(profile.stacks.size());
    for (size_t i = 0; i < profile.samples().size(); ++i)
        own_ns[profile.samples()[i].stack] += profile.value(metric, i);

    profile::Profile looks;
    looks.functions = profile.functions;
    looks.frames = profile.frames;
    looks.stacks = profile.stacks;
    // What is left over goes to the next stack, so that many short ones are not all rounded away.
    uint64_t left_ns = interval_ns / 2;
    for (profile::Index stack = 0; stack < own_ns.size(); ++stack) {
        left_ns += own_ns[stack];
        if (left_ns >= interval_ns) looks.add_counted_sample({.stack = stack}, left_ns / interval_ns);
        left_ns %= interval_ns;
    }
    return analysis::call_tree(looks, profile::Metric::samples);
}

Expected<> check_is_counted(const profile::Profile& profile, profile::Metric metric, bool counts_looks) {
    using profile::Metric;
    if (auto served = profile.require_samples("the hot format"); !served) return served;
    if (counts_looks || std::ranges::count(tree_files, metric, [](const auto& file) { return file.second; }) != 0)
        return {};
    const char* other = profile.has(Metric::cpu) ? "--by cpu" : profile.has(Metric::wall) ? "--by wall" : nullptr;
    return fail(
        fmt::format("the hot format holds samples of CPU or wall time, and has no place for '{}'", name_of(metric)),
        other ? fmt::format("Give {}, or choose another format, such as folded or html.", other)
              : "Choose another format, such as folded or html, or record with -e cpu or -e wall.");
}

}  // namespace

std::vector<std::string> hot_files(const std::string& folder) {
    std::vector<std::string> paths{path_in(folder, functions_file)};
    for (const auto& [file, metric] : tree_files) paths.push_back(path_in(folder, file));
    return paths;
}

Expected<> write_hot(const profile::Profile& profile, profile::Metric chosen, const std::string& folder) {
    const bool counts_looks = chosen == profile::Metric::wall || chosen == profile::Metric::blocked;
    if (auto counted = check_is_counted(profile, chosen, counts_looks); !counted) return counted;
    std::error_code error;
    std::filesystem::create_directories(path_of(folder), error);
    if (error) {
        return fail("cannot make the folder " + folder + ": " + system_reason(error.value()),
                    "The hot format is a folder of five files. Choose one that you can write with -o.");
    }
    for (const auto& [file, metric] : tree_files) {
        const analysis::CallTree tree = counts_looks && metric == profile::Metric::samples
                                            ? tree_of_looks(profile, chosen)
                                            : analysis::call_tree(profile, metric);
        auto written = write_tree(tree, unit_of(metric), path_in(folder, file));
        if (written && metric == profile::Metric::samples)
            written = write_functions(tree, path_in(folder, functions_file));
        if (!written) return written;
    }
    return {};
}

}  // namespace clrscope::formats
