// What `info` says about a recording, as text and as JSON. docs/reports.md lists the keys.
#include "cli/info.h"

#include <fmt/chrono.h>

#include <array>
#include <ctime>
#include <nlohmann/json.hpp>

#include "cli/json.h"
#include "cli/layout.h"
#include "cli/notes.h"
#include "cli/quantities.h"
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

std::string process_text(const profile::Process& process, const Terminal& terminal) {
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
    line("GC", identity.gc_mode.empty() ? "unknown" : identity.gc_mode);
    line("Recorded", fmt::format("{} at {}, for {}", identity.attached ? "attached" : "launched",
                                 utc_text(identity.start_unix_ns), time_text(process.duration_ns)));
    if (process.sampling) {
        line("Clock", clock_text(*process.sampling));
        line("Rate", rate_text(process));
    }
    if (process.tracing) {
        for (const auto& [label, content] : trace_details(process)) line(label, content);
    } else {
        line("Samples",
             count_text(sampled.samples) +
                 (process.first_sample_ns ? ", the first after " + time_text(*process.first_sample_ns) : ""));
        line("CPU time", fmt::format("{} sampled ({} user, {} kernel)", time_text(sampled.cpu_ns()),
                                     time_text(sampled.user_ns), time_text(sampled.kernel_ns)));
    }
    if (process.coverage()) {
        const uint64_t used = process.usage->program_cpu_ns;
        line("Coverage", fmt::format("{} of the {} that the kernel counted",
                                     percent_text(process.sampled_until_usage.cpu_ns(), used), time_text(used)));
    }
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

Json process_json(const profile::Process& process) {
    const recording::ProcessRecord& identity = process.identity;
    const auto& sampling = process.sampling;
    const auto& usage = process.usage;
    Json json;
    json["pid"] = identity.pid;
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
    json["clock"] = sampling ? Json(clock_name(sampling->clock)) : Json();
    json["requested_hz"] = sampling ? Json(sampling->requested_hz) : Json();
    json["kernel_tick_hz"] = sampling ? Json(sampling->kernel_tick_hz) : Json();
    json["reached_hz"] = or_null(process.reached_hz());
    json["samples"] = process.sampled.samples;
    json["user_samples"] = process.sampled.user_samples;
    json["first_sample_ns"] = or_null(process.first_sample_ns);
    json["cpu_ns"] = process.sampled.cpu_ns();
    json["user_ns"] = process.sampled.user_ns;
    json["kernel_ns"] = process.sampled.kernel_ns;
    json["program_cpu_ns"] = usage ? Json(usage->program_cpu_ns) : Json();
    json["coverage"] = or_null(process.coverage());
    json["agent_cpu_ns"] = usage ? Json(usage->agent_cpu_ns) : Json();
    Json& losses = json["losses"] = Json::array();
    for (const recording::LossRecord& loss : process.losses) {
        losses.push_back({{"reason", loss.reason}, {"samples", loss.samples}, {"cpu_ns", loss.cpu_ns}});
    }
    json["trace"] = trace_json(process);
    json["notices"] = process.notices;
    json["ended"] = process.ended;
    return json;
}

}  // namespace

std::string info_text(const profile::Profile& profile, const Terminal& terminal) {
    const profile::Source& source = profile.sources[0];
    std::string text =
        fmt::format("{}\nFormat version {}, {}, {}{}\n", terminal.paint(Style::bold, harmless(source.path)),
                    source.format_version, count_text(profile.processes.size(), "process"),
                    count_text(profile.samples().size(), source.is_trace ? "call path" : "sample"),
                    source.cut_short ? "; cut short or still being written" : "");
    for (const profile::Process& process : profile.processes) text += "\n" + process_text(process, terminal);
    return text;
}

std::string info_json(const profile::Profile& profile) {
    const profile::Source& source = profile.sources[0];
    Json json;
    json["file"] = source.path;
    json["format_version"] = source.format_version;
    json["cut_short"] = source.cut_short;
    json["damaged"] = source.damage.has_value();
    Json& metrics = json["metrics"] = Json::array();
    for (const profile::Metric metric : source.metrics) metrics.push_back(name_of(metric));
    Json& processes = json["processes"] = Json::array();
    for (const profile::Process& process : profile.processes) processes.push_back(process_json(process));
    return json_text(json);
}

}  // namespace clrscope::cli
