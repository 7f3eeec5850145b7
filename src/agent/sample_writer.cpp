// Turns copied stacks into sample records.
#include "agent/sample_writer.h"

#include <algorithm>

#include "agent/system.h"
#include "agent/unwind/unwinder.h"

namespace clrscope::agent {
namespace {

using recording::FrameKind;
using recording::FrameRecord;
using recording::ValueKind;

// A thread that is silent while twice this many others come gets a new number.
constexpr size_t most_recent_threads = 16'384;

// Whole microseconds compress far better, and rounding is even-handed.
uint64_t to_whole_microseconds(uint64_t ns) { return std::max<uint64_t>((ns + 500) / 1000, 1) * 1000; }

}  // namespace

std::optional<WrittenStacks> SampleWriter::stacks_of(const RawSample& sample) {
    if (sample.slot >= slots_.size()) slots_.resize(sample.slot + size_t{1});
    auto& [sampled_as, last] = slots_[sample.slot];
    if (sample.is_tail && sampled_as != sample.thread) return std::nullopt;
    if (!sample.is_tail) {
        if (std::exchange(sampled_as, sample.thread) != sample.thread) last = {};
        last.thread = thread_of(sample);
        const Id stack = stack_of(sample.snapshot(), last.thread);
        if (sample.user_ns != 0 || last.user == 0) last.user = stack;
        if (sample.kernel_ns != 0 || last.kernel == 0) last.kernel = stack;
    }
    if (sample.kernel_ns == 0) return WrittenStacks{last.thread, last.user};
    const Id kernel = definitions_.define(FrameRecord{FrameKind::kernel});
    return WrittenStacks{last.thread, last.user, definitions_.stack_with_callee(last.kernel, kernel)};
}

void SampleWriter::write_cpu_time(const RawSample& sample, const WrittenStacks& stacks, recording::Time time) {
    if (sample.user_ns != 0)
        write(time, stacks.thread, stacks.user, {{ValueKind::user_ns, to_whole_microseconds(sample.user_ns)}});
    if (sample.kernel_ns != 0)
        write(time, stacks.thread, stacks.kernel, {{ValueKind::kernel_ns, to_whole_microseconds(sample.kernel_ns)}});
}

Id SampleWriter::thread_of(const RawSample& sample) {
    thread_of(sample.os_thread, sample.thread_name);
    Thread& thread = threads_[sample.os_thread];
    if (thread.sampled_as != 0 && thread.sampled_as != sample.thread) {
        thread = {};
        thread_of(sample.os_thread, sample.thread_name);
    }
    thread.sampled_as = sample.thread;
    return thread.number;
}

Id SampleWriter::thread_of(Pid os_thread, const ThreadName& name) {
    if (!threads_.contains(os_thread)) {
        auto older = older_threads_.extract(os_thread);
        if (threads_.size() >= most_recent_threads) older_threads_ = std::exchange(threads_, {});
        threads_.insert(std::move(older));
    }
    Thread& thread = threads_[os_thread];
    if (thread.number != 0 && (thread.name == name || name.front() == 0)) return thread.number;
    if (thread.number == 0) thread.number = last_thread_ = last_thread_ % UINT32_MAX + 1;
    ++new_threads_;
    thread.name = name;
    encoder_.write(recording::ThreadRecord{thread.number, static_cast<uint32_t>(os_thread),
                                           runtime_.full_thread_name(os_thread, name.data())});
    return thread.number;
}

Id SampleWriter::thread_called(Pid os_thread, std::string_view start) {
    const auto known = threads_.find(os_thread);
    if (known != threads_.end() && std::string_view(known->second.name.data()).starts_with(start))
        return known->second.number;
    ThreadName name{};
    uncut_thread_name(os_thread, start).copy(name.data(), name.size() - 1);
    return thread_of(os_thread, name);
}

Id SampleWriter::stack_of(const Snapshot& snapshot, Id thread, Leaf leaf) {
    const Unwound unwound =
        unwind(snapshot, code_, frames_, editor_ || leaf == Leaf::the_programs ? &stack_pointers_ : nullptr);
    if (unwound != Unwound::to_entry) {
        const Id root =
            definitions_.define(FrameRecord{unwound == Unwound::to_limit ? FrameKind::truncated : FrameKind::unknown});
        if (frames_.back() != root) frames_.push_back(root);
    }
    const auto is_the_programs = [this](Id frame) { return definitions_.is_the_programs(frame); };
    if (leaf == Leaf::the_programs) {
        const auto index = static_cast<size_t>(std::ranges::find_if(frames_, is_the_programs) - frames_.begin());
        const auto caller = index < stack_pointers_.size()
                                ? std::ranges::find_if(
                                      stack_pointers_, [&](Address each) { return each > stack_pointers_[index]; })
                                : stack_pointers_.end();
        callers_start_ = caller == stack_pointers_.end() ? 0 : *caller;
    }
    if (editor_) {
        stack_pointers_.resize(frames_.size(), ~Address{0});
        editor_->edit(snapshot, stack_pointers_, frames_);
    }
    auto first = frames_.begin();
    if (leaf == Leaf::the_programs) first = std::find_if(first, frames_.end() - 1, is_the_programs);
    return definitions_.stack_of(std::span(first, frames_.end()), paths_[thread % paths_.size()]);
}

void SampleWriter::renew(Renewal& renewal) {
    for (const auto* threads : {&threads_, &older_threads_}) {
        for (const auto& [os_thread, thread] : *threads) renewal.keep_thread(thread.number);
    }
    for (auto& [sampled_as, last] : slots_) {
        renewal.keep_thread(last.thread);
        renewal.keep_stack(last.user);
        renewal.keep_stack(last.kernel);
    }
    new_threads_ = 0;
    paths_ = {};
    if (!renewal.forgets_code()) return;
    code_.forget_definitions();
    if (editor_) editor_->forget_definitions();
}

void SampleWriter::write(recording::Time time, Id thread, Id stack, std::initializer_list<recording::Value> values) {
    record_.time = time;
    record_.thread = thread;
    record_.stack = stack;
    record_.values.assign(values);
    encoder_.write(record_);
}

}  // namespace clrscope::agent
