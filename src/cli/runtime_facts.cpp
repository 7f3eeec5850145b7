// The collector's pauses and the JIT's work, in words and as JSON.
#include "cli/runtime_facts.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/quantities.h"

namespace clrscope::cli {
namespace {

Json pauses_json(const analysis::Pauses& pauses) {
    return {
        {"collections", pauses.collections}, {"pause_ns", pauses.total_ns}, {"longest_pause_ns", pauses.longest_ns}};
}

}  // namespace

std::string pauses_text(const analysis::CollectorWork& work) {
    const auto& [collections, total_ns, longest_ns] = work.pauses;
    if (collections == 0) return "no collections";
    const std::string text = fmt::format("{} paused the program for {} ({})", count_text(collections, "collection"),
                                         time_text(total_ns), percent_text(total_ns, work.recorded_ns));
    return longest_ns == total_ns ? text : fmt::format("{}, {} at the longest", text, time_text(longest_ns));
}

std::string collection_kind_text(const analysis::CollectionKind& kind) {
    return fmt::format("{} of gen {}{}{} for {}", count_text(kind.pauses.collections), kind.generation,
                       kind.is_background ? " in the background" : "",
                       kind.reason.empty() ? "" : " (" + kind.reason + ")", time_text(kind.pauses.total_ns));
}

std::string collections_text(const analysis::CollectorWork& work) {
    constexpr size_t most_kinds = 3;
    std::string text = pauses_text(work);
    uint64_t others = 0;
    for (size_t i = 0; i < work.kinds.size(); ++i) {
        if (i < most_kinds) text += (i == 0 ? ": " : ", ") + collection_kind_text(work.kinds[i]);
        if (i >= most_kinds) others += work.kinds[i].pauses.collections;
    }
    return others == 0 ? text : fmt::format("{} and {} more", text, count_text(others));
}

std::string compilations_text(const analysis::CompilerWork& work) {
    if (work.methods == 0) return "nothing was compiled";
    return fmt::format("{} compiled in {}", count_text(work.methods, "method"), time_text(work.total_ns));
}

void add_runtime_work(Json& json, const analysis::RuntimeWork& work) {
    json["gc"] = work.collector ? pauses_json(work.collector->pauses) : Json();
    json["jit"] =
        work.compiler ? Json{{"methods", work.compiler->methods}, {"time_ns", work.compiler->total_ns}} : Json();
    if (!work.collector) return;
    Json& kinds = json["gc"]["kinds"] = Json::array();
    for (const auto& [generation, is_background, reason, pauses] : work.collector->kinds) {
        kinds.emplace_back(Json{{"generation", generation}, {"background", is_background}, {"reason", reason}})
            .update(pauses_json(pauses));
    }
}

}  // namespace clrscope::cli
