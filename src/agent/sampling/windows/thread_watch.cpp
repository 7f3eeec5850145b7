// Follows the threads of the process, and samples those that have used CPU time.
#include "agent/sampling/windows/thread_watch.h"

#include <algorithm>

#include "agent/own_threads.h"
#include "base/duration.h"

namespace clrscope::agent {
namespace {

constexpr uint64_t listing_interval_ns = 1'000'000'000;
constexpr uint64_t naming_interval_ns = 100'000'000;
// A thread that has been quiet for twice this many looks is asked at every second one, and so on up to a limit. So idle
// threads cost little, and their time is still all counted.
constexpr uint64_t quiet_looks_for_each_skip = 40;
constexpr uint64_t longest_rest_ns = 16'000'000;
// Without cycle counts, a thread that runs in bursts shows its time late, and has mostly stopped by then.
constexpr uint64_t most_looks_for_owed_time = 40;
// A quarter of a megabyte each millisecond, as on Linux.
constexpr uint64_t ns_for_each_copied_byte = 4;
// In grains. More than this at a thread's end was not spent where its last sample was taken.
constexpr uint64_t longest_tail = 8;
constexpr uint64_t slack_in_ticks = 3;

}  // namespace

bool ThreadWatch::begin() {
    add_new_threads();
    for (auto& [id, watched] : by_id_) watched.last = clock_.read(watched.thread);
    listed_at_ns_ = monotonic_ns();
    return newest_.has_value();
}

void ThreadWatch::look() {
    ++looks_;
    clock_.calibrate();
    add_new_threads();
    if (monotonic_ns() - listed_at_ns_ >= listing_interval_ns) add_missed_threads();
    for (auto entry = by_id_.begin(); entry != by_id_.end();) {
        Watched& watched = entry->second;
        if (watched.next_look > looks_ || !look_at(watched)) {
            ++entry;
            continue;
        }
        close(watched);
        free_slots_.push_back(watched.slot);
        entry = by_id_.erase(entry);
    }
}

void ThreadWatch::end() {
    clock_.calibrate();
    add_new_threads();
    for (auto& [id, watched] : by_id_) close(watched);
    by_id_.clear();
}

// The system lists threads by age, and an ended one for as long as anyone has a handle of it.
void ThreadWatch::add_new_threads() {
    while (auto next = SystemThread::after(newest_ ? &*newest_ : nullptr)) {
        newest_ = std::move(next);
        add(*newest_);
    }
}

// The list passes over a thread whose creation is not complete. An ended one may have been accounted for already.
void ThreadWatch::add_missed_threads() {
    for (auto each = SystemThread::after(nullptr); each && each->id() != newest_->id();
         each = SystemThread::after(&*each)) {
        if (!by_id_.contains(each->id()) && !each->has_ended()) add(*each);
    }
    listed_at_ns_ = monotonic_ns();
}

void ThreadWatch::add(const SystemThread& found) {
    if (by_id_.contains(found.id())) return;
    auto thread = by_id_.size() < most_watched_threads ? found.duplicate() : std::nullopt;
    if (!thread) {
        has_left_out_threads_ = true;
        return;
    }
    if (free_slots_.empty()) free_slots_.push_back(static_cast<uint32_t>(by_id_.size()));
    by_id_.emplace(found.id(), Watched{.thread = std::move(*thread),
                                       .number = ++threads_numbered_,
                                       .slot = free_slots_.back(),
                                       .advanced_at_look = looks_});
    free_slots_.pop_back();
}

bool ThreadWatch::look_at(Watched& watched) {
    // A thread makes itself known as the agent's only after it has started.
    const DWORD id = watched.thread.id();
    watched.is_own = watched.is_own || id == GetCurrentThreadId() || is_own_thread(static_cast<Pid>(id));
    if (!watched.is_own && clock_.advance(watched.thread, watched.last, watched.ledger))
        watched.advanced_at_look = looks_;

    const uint64_t quiet_looks = looks_ - watched.advanced_at_look;
    watched.next_look =
        looks_ + std::min(quiet_looks / quiet_looks_for_each_skip, std::max<uint64_t>(longest_rest_ns / period_ns_, 1));
    const bool may_be_running = quiet_looks <= (clock_.counts_cycles() ? 0 : most_looks_for_owed_time);
    if (!watched.is_own && may_be_running && watched.ledger.owed_ns() != 0) sample(watched);

    // Most threads that end do so soon after they have run.
    if (quiet_looks == 0) watched.ask_if_ended_at_look = 0;
    if (quiet_looks == 0 || looks_ < watched.ask_if_ended_at_look) return false;
    watched.ask_if_ended_at_look = looks_ + std::min(4 * quiet_looks, listing_interval_ns / period_ns_);
    return watched.thread.has_ended();
}

void ThreadWatch::sample(Watched& watched) {
    if (watched.named_at_ns == 0 || monotonic_ns() - watched.named_at_ns >= naming_interval_ns) {
        watched.name = watched.thread.name();
        watched.named_at_ns = monotonic_ns();
    }
    const ThreadState state = watched.thread.state();
    if (state == ThreadState::waiting) return;
    const uint64_t time_ns = monotonic_ns();
    const auto capture = suspender_.capture(watched.thread);
    if (!capture) return;

    const CpuTimes weight =
        watched.ledger.pay(system_calls_.classify(capture->instruction, state), slack_in_ticks * clock_.tick_ns());
    if (!capture->sample) {
        if (weight.total() != 0) losses_.add(Loss::buffer_full, 1, weight.total());
        return;
    }
    watched.has_sample = watched.has_sample || weight.total() != 0;
    watched.next_look = looks_ + 1 + capture->sample->stack_size * ns_for_each_copied_byte / period_ns_;
    capture->sample->is_tail = false;
    commit(*capture->sample, watched, weight, time_ns);
}

void ThreadWatch::close(Watched& watched) {
    if (watched.is_own || is_own_thread(static_cast<Pid>(watched.thread.id()))) return;
    clock_.advance(watched.thread, watched.last, watched.ledger);
    const CpuTimes rest = watched.ledger.pay(Found::in_user_code, 0);
    if (rest.total() == 0) return;
    if (!watched.has_sample || rest.total() > longest_tail * grain_ns()) {
        const bool ended_early = !watched.has_sample && watched.thread.has_ended();
        return losses_.add(ended_early ? Loss::thread_ended_early : Loss::thread_ran_briefly, 0, rest.total());
    }
    RawSample* const tail = buffer_.reserve(0);
    if (!tail) return losses_.add(Loss::buffer_full, 1, rest.total());
    tail->is_tail = true;
    commit(*tail, watched, rest, monotonic_ns());
}

void ThreadWatch::commit(RawSample& sample, const Watched& watched, CpuTimes weight, uint64_t time_ns) {
    sample.time_ns = time_ns;
    sample.user_ns = weight.user_ns;
    sample.kernel_ns = weight.kernel_ns;
    sample.slot = watched.slot;
    sample.thread = watched.number;
    sample.os_thread = static_cast<int32_t>(watched.thread.id());
    sample.thread_name = watched.name;
    buffer_.commit(sample);
}

uint64_t ThreadWatch::grain_ns() const { return std::max(period_ns_, clock_.counts_cycles() ? 0 : clock_.tick_ns()); }

}  // namespace clrscope::agent
