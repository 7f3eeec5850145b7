// Turns what a forest has gained since the last time into sample records, less the probes' own time.
#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "agent/definitions.h"
#include "agent/tracing/forest.h"

namespace clrscope::agent {

class TreeWriter {
public:
    using NameThread = std::function<std::string(uint32_t os_thread, std::string_view system_name)>;

    TreeWriter(const Forest& forest, recording::Encoder& encoder, NameThread name_thread);

    // `between_records` may send what the encoder holds.
    void write(recording::Time time, const std::function<void()>& between_records);
    uint64_t subtracted_ns() const { return static_cast<uint64_t>(subtracted_ticks_ * forest_.plan().ns_per_tick); }
    bool has_truncated() const { return has_truncated_; }

private:
    struct Written {
        uint64_t calls = 0;
        Ticks ticks = 0;
        float probe_ticks = 0;  // that are still to be subtracted
        Id stack = 0;
    };

    void write_path(const CallPath& path, const ThreadTree& tree, Ticks now);
    Written& written(const CallPath& path) { return written_[&path - forest_.paths().data()]; }
    Id stack_of(const CallPath& leaf);
    Id frame_of(MethodId method);
    Id thread_of(const ThreadTree& tree);

    const Forest& forest_;
    recording::Encoder& encoder_;
    NameThread name_thread_;
    Definitions definitions_{encoder_};
    std::vector<Written> written_;  // for each of the forest's paths
    std::vector<bool> is_thread_named_;
    std::unordered_map<MethodId, Id> frames_;
    std::unordered_map<const recording::ModuleRecord*, Id> modules_;
    recording::SampleRecord record_;
    double subtracted_ticks_ = 0;
    bool has_truncated_ = false;
};

}  // namespace clrscope::agent
