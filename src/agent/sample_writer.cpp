// Turns copied stacks into sample records.
#include "agent/sample_writer.h"

#include "agent/unwind/unwinder.h"

namespace clrscope::agent {

using recording::FrameKind;
using recording::FrameRecord;
using recording::ValueKind;

bool SampleWriter::write(const RawSample& sample, recording::Time time) {
    if (sample.slot >= threads_.size()) threads_.resize(sample.slot + size_t{1});
    Thread& thread = threads_[sample.slot];
    if (sample.is_tail && thread.number != sample.thread) return false;
    if (!sample.is_tail) {
        identify(thread, sample);
        const Id stack = stack_of(sample);
        if (sample.user_ns != 0 || thread.user_stack == 0) thread.user_stack = stack;
        if (sample.kernel_ns != 0 || thread.kernel_stack == 0) thread.kernel_stack = stack;
    }

    record_.time = time;
    record_.thread = thread.number;
    if (sample.user_ns != 0) write_sample(thread.user_stack, {ValueKind::user_ns, sample.user_ns});
    if (sample.kernel_ns != 0) {
        const Id kernel = definitions_.define(FrameRecord{FrameKind::kernel});
        write_sample(definitions_.stack_with_callee(thread.kernel_stack, kernel),
                     {ValueKind::kernel_ns, sample.kernel_ns});
    }
    return true;
}

void SampleWriter::identify(Thread& thread, const RawSample& sample) {
    if (thread.number == sample.thread && thread.name == sample.thread_name) return;
    if (thread.number != sample.thread) thread = {sample.thread};
    thread.name = sample.thread_name;
    encoder_.write(recording::ThreadRecord{thread.number, static_cast<uint32_t>(sample.os_thread),
                                           runtime_.full_thread_name(sample.os_thread, thread.name.data())});
}

Id SampleWriter::stack_of(const RawSample& sample) {
    const Unwound unwound = unwind(sample.snapshot(), code_, frames_);
    if (unwound != Unwound::to_entry) {
        const Id root =
            definitions_.define(FrameRecord{unwound == Unwound::to_limit ? FrameKind::truncated : FrameKind::unknown});
        if (frames_.back() != root) frames_.push_back(root);
    }
    return definitions_.stack_of(frames_, paths_[sample.slot % paths_.size()]);
}

void SampleWriter::write_sample(Id stack, recording::Value value) {
    record_.stack = stack;
    // Whole microseconds compress far better, and rounding is even-handed.
    value.amount = std::max<uint64_t>((value.amount + 500) / 1000, 1) * 1000;
    record_.values.assign(1, value);
    encoder_.write(record_);
}

}  // namespace clrscope::agent
