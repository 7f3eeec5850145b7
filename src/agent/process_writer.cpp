// Writes the records that describe the process as a whole.
#include "agent/process_writer.h"

#include "base/duration.h"

namespace clrscope::agent {

ProcessWriter::ProcessWriter(recording::Encoder& encoder, const RuntimeAdapter& runtime, bool attached)
    : encoder_(encoder),
      runtime_(runtime),
      process_{.pid = static_cast<uint32_t>(current_process_id()),
               .parent_pid = static_cast<uint32_t>(parent_of(0)),
               .command_line = command_line_of(0),
               .platform = CLRSCOPE_RID,
               .processors = usable_processors(),
               .attached = attached,
               .start_unix_ns = unix_time_ns(),
               .agent_version = CLRSCOPE_VERSION},
      start_ns_(monotonic_ns()),
      process_cpu_at_start_ns_(process_cpu_ns()),
      own_cpu_at_start_ns_(thread_cpu_ns()) {
    process_.name = program_name(process_.command_line);
}

recording::Time ProcessWriter::time_at(uint64_t monotonic_time_ns) const {
    return recording::Time{static_cast<int64_t>(monotonic_time_ns - start_ns_) / 1000};
}

void ProcessWriter::write_description() {
    runtime_.describe(process_);
    encoder_.write(process_);
}

void ProcessWriter::write_usage(uint64_t sampler_cpu_ns, uint64_t paused_cpu_ns) {
    const uint64_t agent_ns = thread_cpu_ns() - own_cpu_at_start_ns_ + sampler_cpu_ns;
    const uint64_t all_ns = process_cpu_ns() - process_cpu_at_start_ns_;
    encoder_.write(
        recording::UsageRecord{time_at(monotonic_ns()), all_ns - std::min(all_ns, agent_ns + paused_cpu_ns), agent_ns});
}

}  // namespace clrscope::agent
