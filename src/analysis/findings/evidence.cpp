// What the search for each symptom knows of one process, and the parts that all findings share.
#include "analysis/findings/evidence.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/own_code.h"
#include "analysis/quantities.h"
#include "base/path.h"

namespace clrscope::analysis {
namespace {

// Nothing unless there are several.
std::optional<std::string> shared_folder_of(const std::vector<profile::Source>& sources) {
    const auto folder_of = [](const profile::Source& source) { return path_of(source.path).parent_path(); };
    if (sources.size() < 2) return std::nullopt;
    const std::filesystem::path folder = folder_of(sources.front());
    if (std::ranges::count(sources, folder, folder_of) != std::ssize(sources)) return std::nullopt;
    return folder.empty() ? "." : path_text(folder);
}

}  // namespace

Evidence::Evidence(const profile::Profile& whole, std::optional<SiteFinder>& finder, profile::Index index, Period asked)
    : profile(whole),
      process(whole.processes[index]),
      period(asked.in(whole, process)),
      finder_(finder),
      index_(index),
      asked_(asked),
      metrics_(profile::metrics_of(process.events.events)) {
    for (size_t i = 0; i < profile.samples().size(); ++i) cpu_ns_ += value(profile::Metric::cpu, i);
    if (has(profile::Metric::cpu) || !process.usage) return;
    const uint64_t used_ns = std::min(process.usage->program_cpu_ns, profile::largest_total);
    cpu_ns_ = static_cast<uint64_t>(static_cast<double>(used_ns) * share_of(length_ns(), process.duration_ns + 1));
}

bool Evidence::has(profile::Metric metric) const { return std::ranges::count(metrics_, metric) != 0; }

bool Evidence::has_method(std::span<const std::string_view> globs) const {
    const std::vector<bool> marked = methods_matching(profile, globs);
    return std::find(marked.begin(), marked.end(), true) != marked.end();
}

double Evidence::per_second(uint64_t amount) const { return share_of(amount, length_ns()) * 1e9; }

uint64_t Evidence::value(profile::Metric metric, size_t sample) const {
    const profile::Index thread = profile.samples()[sample].thread;
    return thread != profile::no_thread && profile.threads[thread].process == index_ ? profile.value(metric, sample)
                                                                                     : 0;
}

std::vector<Site> Evidence::sites(profile::Metric metric, const Chooser& is_chosen) const {
    if (!has(metric)) return {};
    return finder().sites([&](size_t sample) {
        const uint64_t amount = value(metric, sample);
        return amount != 0 && (!is_chosen || is_chosen(sample)) ? amount : 0;
    });
}

std::vector<bool> Evidence::stacks_inside(std::span<const std::string_view> globs,
                                          std::span<const std::string_view> unless) const {
    const std::vector<bool> enters = methods_matching(profile, globs), leaves = methods_matching(profile, unless);
    std::vector<bool> inside(profile.stacks.size());
    for (size_t i = 1; i < inside.size(); ++i) {
        const auto [parent, frame] = profile.stacks[i];
        const profile::Index function = profile.frames[frame].function;
        inside[i] = enters[function] || (inside[parent] && !leaves[function] && !finder().is_written_by_user(function));
    }
    return inside;
}

Finding Evidence::at(const Site& site, profile::Metric metric, Finding finding) const {
    finding.pid = process.identity.pid;
    finding.method = site.method;
    finding.glob = site.glob;
    finding.file = site.file;
    finding.line = site.line;
    finding.type = site.type;
    finding.metric = metric;
    if (!site.is_users && site.kind == profile::FrameKind::managed) {
        finding.text += " None of the program's own methods is on those stacks.";
        if (process.identity.attached) finding.text += " One may be inlined there: launch the program to see it.";
    }

    std::vector<std::string>& words = finding.command = {"clrscope", "report"};
    // Another file may lack the metric, but one period would show only a sliver.
    const std::string& file = profile.sources[process.source].path;
    const auto folder = process.period ? shared_folder_of(profile.sources) : std::nullopt;
    words.insert(words.end(), {as_operand(folder.value_or(file)), "--by", std::string(name_of(metric))});
    if (folder ? profile.processes.size() > 1
               : std::ranges::count(profile.processes, process.source, &profile::Process::source) > 1)
        words.insert(words.end(), {"--process", std::to_string(process.identity.pid)});
    // Times count from the start of the earliest file.
    if (profile.sources.size() == 1) {
        const auto seconds = [](int64_t ns) {
            return fmt::format("{}.{:03}s", ns / 1'000'000'000, ns / 1'000'000 % 1000);
        };
        if (asked_.from_ns != 0) words.insert(words.end(), {"--from", seconds(asked_.from_ns)});
        if (asked_.to_ns != Period().to_ns) words.insert(words.end(), {"--to", seconds(asked_.to_ns)});
    }
    if (!site.glob.empty()) words.insert(words.end(), {"--focus", site.glob});
    // The list of `heap` has its growth.
    if (metric != profile::Metric::heap) words.insert(words.end(), {"--tree", "--managed-only"});
    return finding;
}

Finding Evidence::for_lack_of(std::string_view events, const Site& site, Finding finding) const {
    finding = at(site, metrics_.empty() ? profile::Metric::cpu : metrics_.front(), std::move(finding));
    const recording::ProcessRecord& identity = process.identity;
    std::vector<std::string>& words = finding.command = {"clrscope", "record", "-e", fmt::format("cpu,{}", events)};
    if (identity.attached || identity.command_line.empty()) {
        words.insert(words.end(), {"-d", "10s", "-p", std::to_string(identity.pid)});
    } else {
        words.emplace_back("--");
        words.insert(words.end(), identity.command_line.begin(), identity.command_line.end());
    }
    return finding;
}

uint64_t sum_of(const std::vector<Site>& sites) {
    uint64_t sum = 0;
    for (const Site& site : sites) sum += site.value;
    return sum;
}

double share_of(uint64_t part, uint64_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

std::string site_text(const Site& site) {
    return site.line == 0 ? site.method : site.method + " at " + place_text(site.file, site.line);
}

}  // namespace clrscope::analysis
