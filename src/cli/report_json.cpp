// A report as JSON for scripts. docs/reports.md lists the keys.
#include "cli/report_json.h"

#include <nlohmann/json.hpp>

#include "cli/json.h"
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
        case View::methods: break;
        case View::tree: json["tree"] = tree_json(report); break;
        case View::callers:
        case View::callees: json["matches"] = matches_json(report); break;
        case View::threads: json["threads"] = threads_json(selection.profile, report); break;
        case View::tiers: json["tiers"] = tiers_json(report); break;
    }
    json["processes"] = processes_json(selection.profile);
    json["notes"] = report.notes;
    return json_text(json);
}

}  // namespace clrscope::cli
