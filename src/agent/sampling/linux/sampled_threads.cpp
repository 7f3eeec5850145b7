// The set of threads that are being sampled, each with its slot and its clocks.
#include "agent/sampling/linux/sampled_threads.h"

#include <sys/resource.h>

#include <algorithm>
#include <cerrno>

#include "agent/sampling/linux/cpu_clock.h"

namespace clrscope::agent {
namespace {

// The program must never run short because of the agent.
size_t half_of_limit(int resource) {
    rlimit limit{};
    getrlimit(resource, &limit);
    return limit.rlim_cur / 2;
}

uint64_t cpu_time_of(Pid thread) { return read_clock(clock_id(CpuClock::exact, thread)); }

}  // namespace

SampledThreads::SampledThreads(Pace pace, SampleBuffer& buffer, Losses& losses, bool spares_restless_threads)
    : state_(new SamplingState{pace, buffer, losses, spares_restless_threads}),
      most_slots_(std::min(most_sampled_threads, half_of_limit(RLIMIT_SIGPENDING))),
      most_descriptors_(std::min(state_->slot_of_descriptor.size(), half_of_limit(RLIMIT_NOFILE))) {
    set_sampling_state(state_.get());
}

SampledThreads::~SampledThreads() {
    set_sampling_state(nullptr);
    for (const auto& [os_id, thread] : threads_) release(thread.slot);
}

std::optional<size_t> SampledThreads::add(Pid os_id, Born born, int signal) {
    auto known = threads_.find(os_id);
    if (known == threads_.end()) {
        const auto slot = take_slot();
        if (!slot) return std::nullopt;
        known = threads_.emplace(os_id, Thread{*slot}).first;
        open_account(state_->threads[*slot], os_id, born);
    }
    Thread& thread = known->second;
    if (thread.timer) return thread.slot;

    thread.timer = TickTimer(os_id, signal, static_cast<int>(thread.slot));
    if (!thread.timer) return std::nullopt;
    added_.push_back({os_id, state_->threads[thread.slot].number});
    return thread.slot;
}

void SampledThreads::leave_out(Pid os_id) {
    const auto known = threads_.find(os_id);
    if (known == threads_.end() || state_->threads[known->second.slot].is_claimed) return;
    state_->threads[known->second.slot].is_exiting = true;
    known->second = {known->second.slot};
}

std::optional<size_t> SampledThreads::take_slot() {
    if (!free_slots_.empty()) {
        const size_t slot = free_slots_.back();
        free_slots_.pop_back();
        return slot;
    }
    if (slots_used_ < most_slots_) return slots_used_++;
    errno = EAGAIN;
    return std::nullopt;
}

void SampledThreads::open_account(SampledThread& thread, Pid os_id, Born born) {
    ClockReadings start{cpu_time_of(os_id), read_clock(clock_id(CpuClock::ticked, os_id)),
                        read_clock(clock_id(CpuClock::ticked_user, os_id))};
    if (born == Born::during_recording) {
        // Its first sample stands for what it has run so far, but one stack cannot speak for more than this.
        start.exact_ns -= std::min(start.exact_ns, state_->pace.look_interval_ns() + state_->pace.tick_ns);
        state_->losses.add(Loss::thread_found_late, 0, start.exact_ns);
    }
    thread.is_exiting = false;
    thread.is_restless = false;
    thread.is_claimed = false;
    thread.has_sample = false;
    thread.number = ++last_number_;
    thread.account = ThreadAccount(start);
    thread.switches = {};
    thread.stack = {};
    thread.os_id = os_id;
}

void SampledThreads::give_perf_clock(Added thread, PerfClock clock) {
    const auto known = threads_.find(thread.os_id);
    if (known == threads_.end() || state_->threads[known->second.slot].number != thread.number) return;
    const auto descriptor = static_cast<size_t>(clock.descriptor());
    if (descriptor >= most_descriptors_) return;
    state_->slot_of_descriptor[descriptor] = static_cast<uint16_t>(known->second.slot);
    clock.switch_to(!state_->threads[known->second.slot].is_restless);
    known->second.perf = std::move(clock);
}

bool SampledThreads::spare_restless_threads() {
    if (!state_->has_restlessness_changed.exchange(false)) return false;
    bool is_any_restless = false;
    for (auto& [os_id, thread] : threads_) {
        const bool is_restless = state_->threads[thread.slot].is_restless;
        thread.perf.switch_to(!is_restless);
        is_any_restless |= is_restless;
    }
    return is_any_restless;
}

void SampledThreads::remove_ended(const std::vector<Pid>& alive) {
    std::erase_if(threads_, [&](const auto& entry) {
        // A listing of /proc can skip a thread when others end, so ask the thread's own clock too.
        const bool has_ended = !std::ranges::binary_search(alive, entry.first) && cpu_time_of(entry.first) == 0;
        if (!has_ended) return false;
        see_writes_of_ended_threads();
        release(entry.second.slot);
        return true;
    });
}

void SampledThreads::release(size_t slot) {
    SampledThread& thread = state_->threads[slot];
    if (!thread.is_exiting) state_->losses.add(Loss::thread_ran_briefly, 0, close_account(*state_, thread));
    thread.os_id = 0;
    free_slots_.push_back(slot);
}

void SampledThreads::stop_clocks() {
    for (auto& [os_id, thread] : threads_) thread = {thread.slot};
    added_.clear();
}

}  // namespace clrscope::agent
