// A report as JSON for scripts. docs/reports.md lists the keys.
#include "cli/report_json.h"

#include <nlohmann/json.hpp>

#include "cli/json.h"
#include "cli/runtime_facts.h"
#include "cli/terminal.h"
#include "cli/trace_facts.h"

namespace clrscope::cli {
namespace {

// Sampling does not count calls.
Json calls_json(const Report& report, uint64_t calls) { return report.has_calls ? Json(calls) : Json(); }

Json method_json(const Report& report, const std::string& name, const auto& method) {
    return {
        {"name", name}, {"self", method.self}, {"total", method.total}, {"calls", calls_json(report, method.calls)}};
}

Json methods_json(const Report& report, const Top<analysis::HotMethod>& methods,
                  const std::vector<analysis::Entry>& entries) {
    Json list = Json::array();
    for (const analysis::HotMethod& method : methods.items)
        list.push_back(method_json(report, entries[method.entry].name, method));
    return list;
}

// Flat, because many JSON readers refuse nesting as deep as a stack can be.
Json tree_json(const Report& report) {
    Json list = Json::array();
    for (const analysis::Node& node : report.nodes.items) {
        list.push_back(method_json(report, report.tree.entries[node.entry].name, node));
        list.back()["depth"] = node.depth;
    }
    return list;
}

Json matches_json(const Report& report) {
    const auto& entries = report.tree.entries;
    Json list = Json::array();
    for (const auto& [method, neighbours] : report.matches.items) {
        list.push_back(method_json(report, entries[method.entry].name, method));
        Json& calls = list.back()[report.request.view == View::callers ? "callers" : "callees"] = Json::array();
        for (const auto& [entry, total, count] : neighbours.items)
            calls.push_back({{"name", entries[entry].name}, {"total", total}, {"calls", calls_json(report, count)}});
    }
    return list;
}

Json threads_json(const profile::Profile& profile, const Report& report) {
    Json list = Json::array();
    for (const analysis::BusyThread& busy : report.threads.items) {
        const profile::Thread& thread = profile.threads[busy.thread];
        list.push_back({{"name", thread.name},
                        {"id", thread.os_id},
                        {"pid", profile.processes[thread.process].identity.pid},
                        {"total", busy.total},
                        {"user_ns", busy.tally.user_ns},
                        {"kernel_ns", busy.tally.kernel_ns},
                        {"samples", report.has_calls ? 0 : busy.tally.samples},
                        {"calls", calls_json(report, busy.calls)}});
        if (profile.has(profile::Metric::blocked)) list.back()["blocked_ns"] = busy.blocked_ns;
    }
    return list;
}

Json tiers_json(const Report& report) {
    Json list = Json::array();
    for (const auto& [share, methods] : report.tiers) {
        list.push_back({{"name", share.name},
                        {"self", share.self},
                        {"methods", methods_json(report, methods, report.tier_entries)}});
    }
    return list;
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

// With the file and the line of `place`.
Json placed(Json json, const auto& place) {
    json["file"] = place.line == 0 ? Json() : Json(place.file);
    json["line"] = place.line == 0 ? Json() : Json(place.line);
    return json;
}

void add_sites_json(Json& json, const Report& report) {
    Json& sites = json["sites"] = Json::array();
    for (const analysis::Site& site : report.sites.items) {
        sites.push_back(placed({{"name", site.method},
                                {"value", site.value},
                                {"callee", text_or_null(site.callee)},
                                {"type", text_or_null(site.type)}},
                               site));
    }
    Json& types = json["types"] = Json::array();
    for (const auto& [name, value] : report.types.items) types.push_back({{"name", name}, {"value", value}});
    Json& growth = json["growth"] = Json::array();
    for (const auto& [until_ns, kept, live] : report.growth)
        growth.push_back({{"time_ns", until_ns}, {"kept", kept}, {"live", live}});
}

Json lines_json(const Report& report) {
    Json list = Json::array();
    for (const Report::Line& line : report.lines.items)
        list.push_back(placed({{"name", line.method}, {"self", line.self}, {"total", line.total}}, line));
    return list;
}

Json findings_json(const Report& report) {
    Json list = Json::array();
    for (const analysis::Finding& finding : report.findings) {
        list.push_back(placed({{"kind", name_of(finding.kind)},
                               {"title", finding.title},
                               {"text", finding.text},
                               {"figure", finding.figure},
                               {"unit", finding.unit},
                               {"pid", finding.pid},
                               {"command", shell_command(finding.command)},
                               {"type", text_or_null(finding.type)},
                               {"method", text_or_null(finding.method)}},
                              finding));
    }
    return list;
}

Json processes_json(const profile::Profile& profile) {
    Json list = Json::array();
    for (const profile::Process& process : profile.processes) {
        list.push_back({{"pid", process.identity.pid},
                        {"name", process.identity.name},
                        {"cpu_ns", process.sampled.cpu_ns()},
                        {"included", process.is_selected},
                        {"trace", trace_json(process)}});
    }
    return list;
}

}  // namespace

std::string report_json(const Selection& selection, const Report& report) {
    Json json{{"metric", name_of(selection.metric)},
              {"unit", name_of(unit_of(selection.metric))},
              {"total", selection.total},
              {"methods", methods_json(report, report.methods, report.tree.entries)}};
    switch (report.request.view) {
        case View::methods:
            if (report.lists_sites) add_sites_json(json, report);
            break;
        case View::lines: json["lines"] = lines_json(report); break;
        case View::tree: json["tree"] = tree_json(report); break;
        case View::callers:
        case View::callees: json["matches"] = matches_json(report); break;
        case View::threads: json["threads"] = threads_json(selection.profile, report); break;
        case View::tiers: json["tiers"] = tiers_json(report); break;
    }
    json["findings"] = findings_json(report);
    add_runtime_work(json, report.runtime_work);
    json["processes"] = processes_json(selection.profile);
    json["notes"] = report.notes;
    return json_text(json);
}

}  // namespace clrscope::cli
