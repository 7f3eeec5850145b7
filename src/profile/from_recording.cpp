// Adds a recording file to a Profile.
#include "profile/from_recording.h"

#include <filesystem>
#include <utility>

#include "base/path.h"
#include "profile/process_import.h"
#include "recording/reader.h"
#include "symbols/source_lines.h"

namespace clrscope::profile {
namespace {

// Each look-up misses the cache. In a loop of their own the misses overlap; between records they cannot.
void resolve_stacks(Profile& profile, size_t first_sample, const std::map<uint32_t, ProcessImport>& imports) {
    std::vector<const Index*> stacks_of_process(profile.processes.size());
    for (const auto& [process, import] : imports)
        stacks_of_process[import.process_index()] = import.stacks_by_id().data();
    for (size_t i = first_sample; i < profile.samples().size(); ++i) {
        const Sample& sample = profile.samples()[i];
        profile.set_stack(i, stacks_of_process[profile.threads[sample.thread].process][sample.stack]);
    }
}

void tally_until_usage(Profile& profile, size_t first_sample) {
    for (size_t i = first_sample; i < profile.samples().size(); ++i) {
        const Sample& sample = profile.samples()[i];
        Process& process = profile.processes[profile.threads[sample.thread].process];
        if (process.tracing || profile.value(Metric::samples, i) == 0) continue;
        if (process.ended || (process.usage && sample.time_ns <= nanoseconds_of(process.usage->time))) {
            process.sampled_until_usage.add(profile.value(Metric::user, i), profile.value(Metric::kernel, i));
        }
    }
}

// A program that recorded itself had no tool to do it.
void add_source_lines(ProcessImport& import, const Process& process, symbols::SourceLines lines) {
    if (process.identity.is_foreign || process.period) return;
    const std::vector<std::string>& command = process.identity.command_line;
    symbols::PdbSearch search({}, command.empty() ? "" : command.front());
    lines.resolve(search, symbols::SourceLines::Pace::to_the_end, [&](const recording::Record& record) {
        std::visit([&](const auto& each) { import.add(each); }, record);
    });
}

std::vector<Metric> source_metrics(const recording::TracingRecord* tracing, recording::Events events) {
    if (!tracing) return metrics_of(events);
    return tracing->is_timed ? std::vector{Metric::time, Metric::calls} : std::vector{Metric::calls};
}

}  // namespace

Expected<> add_recording(Profile& profile, const std::string& path, const InputFile::OnRead& on_read,
                         symbols::SymbolFiles* files) {
    const size_t first_sample = profile.samples().size();
    constexpr size_t usual_bytes_a_sample = 4;
    std::error_code has_no_size;
    if (const size_t size = std::filesystem::file_size(path_of(path), has_no_size); !has_no_size && first_sample == 0) {
        profile.expect_samples(size / usual_bytes_a_sample);
    }
    std::map<uint32_t, ProcessImport> imports;
    std::map<uint32_t, symbols::SourceLines> lines;
    size_t definition_bytes = 0;
    bool within_limits = true;
    const auto outcome = recording::read_recording(
        path,
        [&](uint32_t process, const recording::Record& record) {
            if (!within_limits) return;
            ProcessImport& import = imports.try_emplace(process, profile, definition_bytes).first->second;
            std::visit([&](const auto& each) { import.add(each); }, record);
            if (!std::holds_alternative<recording::SampleRecord>(record)) lines[process].add(record);
            within_limits = import.is_within_limits();
        },
        on_read);
    if (!outcome) return fail(outcome.error());
    const recording::TracingRecord* tracing = nullptr;
    auto events = imports.empty() ? recording::Events::cpu : recording::Events::none;
    for (auto& [process, import] : imports) {
        events = events | profile.processes[import.process_index()].events.events;
        import.add_live_objects();
        import.add_traced_paths();
        add_source_lines(import, profile.processes[import.process_index()], std::exchange(lines[process], {}));
        within_limits = within_limits && import.is_within_limits();
        if (const auto& own = profile.processes[import.process_index()].tracing) tracing = &*own;
    }
    if (!within_limits) return fail(past_limits(path));

    symbols::SymbolFiles own_files;
    for (auto& [process, import] : imports) import.name_native_functions(files ? *files : own_files);
    resolve_stacks(profile, first_sample, imports);
    tally_until_usage(profile, first_sample);
    profile.sources.push_back({.path = path,
                               .metrics = source_metrics(tracing, events),
                               .is_recording = true,
                               .is_trace = tracing != nullptr,
                               .format_version = outcome->version,
                               .cut_short = outcome->cut_short,
                               .damage = outcome->damage});
    return {};
}

}  // namespace clrscope::profile
