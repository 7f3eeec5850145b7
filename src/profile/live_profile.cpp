// The latest samples of a recording that is still being made.
#include "profile/live_profile.h"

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
    if (sample < profile_.samples().size())
        profile_.set_stack(sample, import.stacks_by_id()[profile_.samples()[sample].stack]);
}

uint64_t LiveProfile::latest_unix_ns() const {
    uint64_t latest = 0;
    for (const Process& each : profile_.processes)
        latest = std::max(latest, each.identity.start_unix_ns + each.duration_ns);
    return latest;
}

const Profile& LiveProfile::since(uint64_t unix_ns) {
    profile_.sources = {
        {.metrics = {Metric::cpu, Metric::user, Metric::kernel, Metric::samples}, .is_recording = true}};
    for (Process& process : profile_.processes) process.source = 0;
    for (auto& [process, import] : imports_) import.name_native_functions(symbols_);
    profile_.keep_samples([&](const Sample& sample) {
        return profile_.processes[profile_.threads[sample.thread].process].identity.start_unix_ns + sample.time_ns >=
               unix_ns;
    });
    return profile_;
}

}  // namespace clrscope::profile
