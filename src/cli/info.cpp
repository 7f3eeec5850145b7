// What `info` says about a recording, as text and as JSON. docs/reports.md lists the keys.
#include "cli/info.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <nlohmann/json.hpp>

#include "analysis/own_code.h"
#include "base/process.h"
#include "cli/json.h"
#include "cli/layout.h"
#include "cli/metric_words.h"
#include "cli/notes.h"
#include "cli/quantities.h"
#include "cli/runtime_facts.h"
#include "cli/trace_facts.h"
#include "profile/build_processes.h"

namespace clrscope::cli {
namespace {

std::string utc_text(uint64_t unix_ns) {
    const auto seconds = static_cast<std::time_t>(unix_ns / 1'000'000'000);
    return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(seconds));
}

const char* clock_name(recording::Clock clock) {
    switch (clock) {
        case recording::Clock::perf_and_timer: return "perf+timer";
        case recording::Clock::timer: return "timer";
        case recording::Clock::cycles: return "cycles";
        case recording::Clock::thread_times: return "thread-times";
    }
    return "unknown";
}

std::string clock_text(const recording::SamplingRecord& sampling) {
    std::string name = clock_name(sampling.clock);
    const std::string tick = fmt::format("the kernel's tick ({} Hz)", count_text(sampling.kernel_tick_hz));
    if (sampling.clock == recording::Clock::perf_and_timer) {
        return name + ": user time at the rate asked for, kernel time at " + tick;
    }
    if (sampling.clock == recording::Clock::cycles) {
        return name + ": running threads at the rate asked for, split into user and kernel time at " + tick;
    }
    const bool is_ticked =
        sampling.clock == recording::Clock::timer || sampling.clock == recording::Clock::thread_times;
    return is_ticked ? name + ": no faster than " + tick : name;
}

std::string rate_text(const profile::Process& process) {
    std::string text = count_text(process.sampling->requested_hz) + " Hz asked for";
    if (const auto reached = process.reached_hz()) text += fmt::format(", {:.0f} Hz reached in user code", *reached);
    return text;
}

bool samples_cpu(const profile::Process& process) { return has_any(process.events.events, recording::Events::cpu); }

analysis::RuntimeWork work_of(const profile::Process& process) {
    analysis::RuntimeWork work;
    work.add(process, {});
    return work;
}

using EventTotals = std::vector<std::pair<profile::Metric, uint64_t>>;

// For each process, the total of each metric that it has beside CPU time.
std::vector<EventTotals> event_totals(const profile::Profile& profile) {
    std::vector<EventTotals> totals;
    for (const profile::Process& process : profile.processes) {
        EventTotals& own = totals.emplace_back();
        for (const profile::Metric metric : profile::metrics_of(process.events.events)) {
            if (analysis::is_charged_to_sites(metric)) own.emplace_back(metric, 0);
        }
    }
    for (size_t i = 0; i < profile.samples().size(); ++i) {
        for (auto& [metric, total] : totals[profile.threads[profile.samples()[i].thread].process])
            total += profile.value(metric, i);
    }
    return totals;
}

std::string process_text(const profile::Process& process, const EventTotals& totals, const Terminal& terminal) {
    const recording::ProcessRecord& identity = process.identity;
    const profile::Tally& sampled = process.sampled;
    std::string text = terminal.paint(Style::bold, harmless(process_label(process)));
    text += profile::is_build_process(identity.command_line) ? ", a build process of the SDK\n" : "\n";
    const auto line = [&](std::string_view label, const std::string& content) {
        text += paragraph(terminal, content, fmt::format("  {:<11}", label), Style::dim);
    };
    line("Command", shell_command(identity.command_line));
    line("Runtime", fmt::format("{} {} on {}, {}", identity.runtime, identity.runtime_version, identity.platform,
                                count_text(identity.processors, "processor")));
    if (identity.own_pid != 0) line("Container", "it knows itself as process " + std::to_string(identity.own_pid));
    line("GC", identity.gc_mode.empty() ? "unknown" : identity.gc_mode);
    line("Recorded", fmt::format("{} at {}, for {}", identity.attached ? "attached" : "launched",
                                 utc_text(identity.start_unix_ns), time_text(process.duration_ns)));
    if (process.period) {
        line("Period", fmt::format("number {} of a continuous recording that began at {}", process.period->number + 1,
                                   utc_text(process.period->series_unix_ns)));
    }
    if (!process.tracing)
        line("Events", events_text(process.events.events) + (process.events.is_async ? ", with async stacks" : ""));
    if (process.sampling && samples_cpu(process)) {
        line("Clock", clock_text(*process.sampling));
        line("Rate", rate_text(process));
    }
    if (process.tracing) {
        for (const auto& [label, content] : trace_details(process)) line(label, content);
    } else if (!samples_cpu(process)) {
        if (process.usage)
            line("CPU time", time_text(process.usage->program_cpu_ns) + " by the kernel's count, not sampled");
    } else {
        line("Samples",
             count_text(sampled.samples) +
                 (process.first_sample_ns ? ", the first after " + time_text(*process.first_sample_ns) : ""));
        line("CPU time", fmt::format("{} sampled ({} user, {} kernel)", time_text(sampled.cpu_ns()),
                                     time_text(sampled.user_ns), time_text(sampled.kernel_ns)));
    }
    if (process.coverage() && samples_cpu(process)) {
        const uint64_t used = process.usage->program_cpu_ns;
        line("Coverage", fmt::format("{} of the {} that the kernel counted",
                                     percent_text(process.sampled_until_usage.cpu_ns(), used), time_text(used)));
    }
    std::string amounts;
    for (const auto& [metric, total] : totals) amounts += (amounts.empty() ? "" : ", ") + amount_text(total, metric);
    if (!amounts.empty()) line("Totals", amounts);
    const auto [collector, compiler] = work_of(process);
    if (collector) {
        line("Pauses", pauses_text(*collector));
        for (const analysis::CollectionKind& kind : collector->kinds) line("", collection_kind_text(kind));
    }
    if (compiler) line("JIT", compilations_text(*compiler));
    const std::string agent_time =
        process.usage ? ", used " + time_text(process.usage->agent_cpu_ns) + " of CPU time" : "";
    line("Agent", "version " + identity.agent_version + agent_time);
    if (process.losses.empty()) line("Lost", "nothing");
    for (const recording::LossRecord& loss : process.losses) line("Lost", loss_amount_text(loss) + ": " + loss.reason);
    for (const std::string& notice : process.notices) line("Notice", notice);
    line("Ended", process.ended ? "cleanly" : "no: it was killed, or the rest of its recording is not in this file");
    return text;
}

template <class T>
Json or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

Json process_json(const profile::Process& process, const EventTotals& totals) {
    const recording::ProcessRecord& identity = process.identity;
    const auto& sampling = process.sampling;
    const auto& usage = process.usage;
    Json json;
    json["pid"] = identity.pid;
    json["own_pid"] = identity.own_pid != 0 ? identity.own_pid : identity.pid;
    json["parent_pid"] = identity.parent_pid;
    json["name"] = identity.name;
    json["command"] = identity.command_line;
    json["build_process"] = profile::is_build_process(identity.command_line);
    json["runtime"] = identity.runtime;
    json["runtime_version"] = identity.runtime_version;
    json["platform"] = identity.platform;
    json["gc_mode"] = identity.gc_mode;
    json["processors"] = identity.processors;
    json["agent_version"] = identity.agent_version;
    json["attached"] = identity.attached;
    json["start_time"] = utc_text(identity.start_unix_ns);
    json["start_unix_ns"] = identity.start_unix_ns;
    json["duration_ns"] = process.duration_ns;
    json["period"] = process.period ? Json(process.period->number + 1) : Json();
    json["clock"] = sampling ? Json(clock_name(sampling->clock)) : Json();
    json["requested_hz"] = sampling ? Json(sampling->requested_hz) : Json();
    json["kernel_tick_hz"] = sampling ? Json(sampling->kernel_tick_hz) : Json();
    json["reached_hz"] = samples_cpu(process) ? or_null(process.reached_hz()) : Json();
    json["samples"] = process.sampled.samples;
    json["user_samples"] = process.sampled.user_samples;
    json["first_sample_ns"] = or_null(process.first_sample_ns);
    json["cpu_ns"] = process.sampled.cpu_ns();
    json["user_ns"] = process.sampled.user_ns;
    json["kernel_ns"] = process.sampled.kernel_ns;
    json["program_cpu_ns"] = usage ? Json(usage->program_cpu_ns) : Json();
    json["coverage"] = samples_cpu(process) ? or_null(process.coverage()) : Json();
    json["agent_cpu_ns"] = usage ? Json(usage->agent_cpu_ns) : Json();
    json["events"] = process.tracing ? std::vector<std::string>() : split(events_text(process.events.events), ',');
    json["async"] = process.events.is_async;
    Json& sums = json["totals"] = Json::object();
    for (const auto& [metric, total] : totals) sums[std::string(name_of(metric))] = total;
    add_runtime_work(json, work_of(process));
    Json& losses = json["losses"] = Json::array();
    for (const recording::LossRecord& loss : process.losses) {
        losses.push_back({{"reason", loss.reason}, {"samples", loss.samples}, {"cpu_ns", loss.cpu_ns}});
    }
    json["trace"] = trace_json(process);
    json["notices"] = process.notices;
    json["ended"] = process.ended;
    return json;
}

profile::Source as_one_source(const profile::Profile& profile, const std::string& path) {
    profile::Source whole = profile.sources[0];
    whole.path = path;
    std::erase_if(whole.metrics, [&](profile::Metric metric) { return !profile.has(metric); });
    for (const profile::Source& part : profile.sources) {
        whole.format_version = std::max(whole.format_version, part.format_version);
        whole.cut_short = whole.cut_short || part.cut_short;
        if (!whole.damage) whole.damage = part.damage;
    }
    return whole;
}

}  // namespace

std::string info_text(const profile::Profile& profile, const std::string& path, const Terminal& terminal) {
    const profile::Source source = as_one_source(profile, path);
    std::string text =
        fmt::format("{}\nFormat version {}, {}, {}{}\n", terminal.paint(Style::bold, harmless(source.path)),
                    source.format_version, count_text(profile.processes.size(), "process"),
                    count_text(profile.samples().size(), source.is_trace ? "call path" : "sample"),
                    source.cut_short ? "; cut short or still being written" : "");
    const std::vector<EventTotals> totals = event_totals(profile);
    for (size_t i = 0; i < totals.size(); ++i) text += "\n" + process_text(profile.processes[i], totals[i], terminal);
    return text;
}

std::string info_json(const profile::Profile& profile, const std::string& path) {
    const profile::Source source = as_one_source(profile, path);
    Json json;
    json["file"] = source.path;
    json["format_version"] = source.format_version;
    json["cut_short"] = source.cut_short;
    json["damaged"] = source.damage.has_value();
    Json& metrics = json["metrics"] = Json::array();
    for (const profile::Metric metric : source.metrics) metrics.push_back(name_of(metric));
    Json& processes = json["processes"] = Json::array();
    const std::vector<EventTotals> totals = event_totals(profile);
    for (size_t i = 0; i < totals.size(); ++i) processes.push_back(process_json(profile.processes[i], totals[i]));
    return json_text(json);
}

}  // namespace clrscope::cli
