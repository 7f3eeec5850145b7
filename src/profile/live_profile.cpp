// The latest samples of a recording that is still being made.
#include "profile/live_profile.h"

#include "profile/idle_threads.h"

namespace clrscope::profile {

void LiveProfile::add(uint32_t process, const recording::Record& record) {
    if (!is_within_limits_) return;
    ProcessImport& import = imports_.try_emplace(process, profile_, definition_bytes_).first->second;
    const size_t sample = profile_.samples().size();
    std::visit([&](const auto& each) { import.add(each); }, record);
    is_within_limits_ = import.is_within_limits();
    if (Process& own = profile_.processes[import.process_index()];
        std::holds_alternative<recording::UsageRecord>(record)) {
        own.sampled_until_usage = own.sampled;
    }
    resolve_stacks(import, sample);
}

void LiveProfile::resolve_stacks(const ProcessImport& import, size_t first_sample) {
    for (size_t sample = first_sample; sample < profile_.samples().size(); ++sample)
        profile_.set_stack(sample, import.stacks_by_id()[profile_.samples()[sample].stack]);
}

uint64_t LiveProfile::latest_unix_ns() const {
    uint64_t latest = 0;
    for (const Process& each : profile_.processes)
        latest = std::max(latest, each.identity.start_unix_ns + each.duration_ns);
    return latest;
}

const Profile& LiveProfile::since(uint64_t unix_ns) {
    auto events = imports_.empty() ? recording::Events::cpu : recording::Events::none;
    for (Process& process : profile_.processes) {
        process.source = 0;
        events = events | process.events.events;
    }
    profile_.sources = {{.metrics = metrics_of(events), .is_recording = true}};
    size_t index = 0;
    profile_.keep_samples([&](const Sample& sample) {
        const uint64_t start_ns = profile_.processes[profile_.threads[sample.thread].process].identity.start_unix_ns;
        return profile_.value(Metric::heap, index++) == 0 && start_ns + sample.time_ns >= unix_ns;
    });
    // What is alive counts however old it is.
    for (auto& [process, import] : imports_) {
        import.name_native_functions(symbols_);
        import.forget_runtime_work_before(unix_ns);
        const size_t first_sample = profile_.samples().size();
        import.add_live_objects();
        resolve_stacks(import, first_sample);
    }
    hide_idle_time(profile_);
    return profile_;
}

}  // namespace clrscope::profile
