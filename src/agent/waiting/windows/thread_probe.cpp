// Learns what a thread is doing from its state, and where by suspending it once in each wait.
//
// Windows takes up a suspended wait again with the same deadline, and never tells the thread.
#include "agent/waiting/thread_probe.h"

#include <algorithm>

#include "agent/doorbell.h"
#include "agent/sampling/windows/suspension.h"
#include "agent/sampling/windows/system_calls.h"
#include "base/duration.h"

namespace clrscope::agent {

const char* const refused_stack_notice =
    "Some blocked time has no stack, and stands under [unknown]: the agent could not suspend the thread.";

namespace {

// A thread may move to another wait unseen: just after it was resumed or, where only its times are known, within a
// tick.
constexpr uint64_t longest_trust_in_cycles_ns = 1'000'000'000;
constexpr uint64_t longest_trust_in_times_ns = 100'000'000;
constexpr uint64_t longest_return_to_wait_ns = 200'000;
constexpr uint64_t full_listing_interval_ns = 1'000'000'000;

struct SuspendingTools {
    Doorbell unheard;
    SampleBuffer buffer{unheard};
    const Suspender suspender{buffer};
    const SystemCalls system_calls;
    const bool counts_cycles = cycles_of_thread(GetCurrentThread()) != 0;
};

class SuspendingProbe final : public ThreadProbe {
public:
    SuspendingProbe(SuspendingTools& tools, SystemThread thread) : tools_(tools), thread_(std::move(thread)) {}

    // A suspension makes the thread run, so its own clock will not do.
    std::optional<uint64_t> progress() override {
        if (std::exchange(is_just_copied_, false)) return changes_;
        const uint64_t now_ns = monotonic_ns();
        const uint64_t clock = read_thread_clock();
        has_run_ = std::exchange(clock_, clock) != clock;
        if (!has_run_ && now_ns < trusted_until_ns_) return changes_;
        if (thread_.has_ended()) return std::nullopt;
        return ++changes_;
    }

    std::optional<ThreadFacts> read_facts() override {
        ThreadFacts facts{.time_ns = monotonic_ns(), .name = thread_.name()};
        trusted_until_ns_ = 0;
        const ThreadState state = thread_.state();
        // Wine knows no states. Windows has told that the thread is ready to run.
        if (state == ThreadState::running || (state != ThreadState::waiting && tools_.counts_cycles)) return facts;

        const auto stopped = tools_.suspender.capture(thread_);
        if (stopped && stopped->sample) tools_.buffer.commit(*stopped->sample);
        is_refused_ = !stopped || !stopped->sample;
        const Found found = stopped ? tools_.system_calls.classify(stopped->instruction, state) : Found::maybe_blocked;
        // Any other call may be working.
        const bool stands_still = state == ThreadState::waiting || (stopped && !has_run_);
        if (found == Found::waiting || (found == Found::maybe_blocked && stands_still)) {
            facts.activity = Activity::blocked;
            trust_clock_from_now();
        } else {
            tools_.buffer.drain([] {}, [](const RawSample&) {});
        }
        return facts;
    }

    Copied copy_stack(StackCopy& copy) override {
        if (is_refused_) return Copied::refused;
        tools_.buffer.drain([] {},
                            [&](const RawSample& sample) {
                                const Bytes stack = sample.snapshot().stack.first(
                                    std::min<size_t>(sample.stack_size, largest_waiting_stack));
                                copy.registers = sample.registers;
                                copy.bytes.assign(stack.begin(), stack.end());
                                copy.is_partial = sample.is_partial || stack.size() < sample.stack_size;
                            });
        is_just_copied_ = true;
        return Copied::yes;
    }

private:
    uint64_t read_thread_clock() const {
        return tools_.counts_cycles ? cycles_of_thread(thread_.handle()) : thread_.times().total();
    }

    void trust_clock_from_now() {
        const uint64_t now_ns = monotonic_ns();
        while (tools_.counts_cycles && thread_.state() != ThreadState::waiting &&
               monotonic_ns() - now_ns < longest_return_to_wait_ns) {
            SwitchToThread();
        }
        clock_ = read_thread_clock();
        trusted_until_ns_ = now_ns + (tools_.counts_cycles ? longest_trust_in_cycles_ns : longest_trust_in_times_ns);
    }

    SuspendingTools& tools_;
    const SystemThread thread_;
    uint64_t clock_ = 0;
    uint64_t changes_ = 0;
    uint64_t trusted_until_ns_ = 0;
    bool has_run_ = false;
    bool is_refused_ = false;
    bool is_just_copied_ = false;
};

class SuspendingProbes final : public ThreadProbes {
public:
    void find_new(const IsWanted& is_wanted, const Add& add) override {
        // The list passes over a thread whose creation is not complete.
        if (const uint64_t now_ns = monotonic_ns(); now_ns - listed_at_ns_ >= full_listing_interval_ns) {
            listed_at_ns_ = now_ns;
            newest_.reset();
        }
        while (auto next = SystemThread::after(newest_ ? &*newest_ : nullptr)) {
            newest_ = std::move(next);
            const auto id = static_cast<Pid>(newest_->id());
            if (!is_wanted(id) || newest_->has_ended()) continue;
            if (auto thread = newest_->duplicate())
                add(id, std::make_unique<SuspendingProbe>(tools_, std::move(*thread)));
        }
    }

private:
    SuspendingTools tools_;
    std::optional<SystemThread> newest_;
    uint64_t listed_at_ns_ = 0;
};

}  // namespace

Expected<std::unique_ptr<ThreadProbes>> open_thread_probes() {
    // A thread that it has suspended waits for as long as this one does.
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_TIME_CRITICAL);
    return std::make_unique<SuspendingProbes>();
}

}  // namespace clrscope::agent
