// The `hot` format: a folder with a list of hot functions and four call trees.
#include "formats/hot.h"

#include <fmt/format.h>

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

}  // namespace

std::vector<std::string> hot_files(const std::string& folder) {
    std::vector<std::string> paths{path_in(folder, functions_file)};
    for (const auto& [file, metric] : tree_files) paths.push_back(path_in(folder, file));
    return paths;
}

Expected<> write_hot(const profile::Profile& profile, const std::string& folder) {
    if (auto served = profile.require_samples("the hot format"); !served) return served;
    std::error_code error;
    std::filesystem::create_directories(path_of(folder), error);
    if (error) {
        return fail("cannot make the folder " + folder + ": " + system_reason(error.value()),
                    "The hot format is a folder of five files. Choose one that you can write with -o.");
    }
    for (const auto& [file, metric] : tree_files) {
        const analysis::CallTree tree = analysis::call_tree(profile, metric);
        auto written = write_tree(tree, unit_of(metric), path_in(folder, file));
        if (written && metric == profile::Metric::samples)
            written = write_functions(tree, path_in(folder, functions_file));
        if (!written) return written;
    }
    return {};
}

}  // namespace clrscope::formats
