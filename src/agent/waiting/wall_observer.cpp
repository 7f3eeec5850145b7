// Records where each thread spends real time, running or blocked.
#include "agent/waiting/wall_observer.h"

#include <algorithm>
#include <set>
#include <string>
#include <unordered_map>

#include "agent/waiting/lookout.h"
#include "agent/waiting/wall_account.h"
#include "base/duration.h"

namespace clrscope::agent {
namespace {

constexpr uint64_t cpu_periods_for_each_look = 2;
constexpr uint64_t shortest_wall_interval_ns = 1'000'000;
constexpr uint64_t settle_interval_ns = 100'000'000;
// A thread that has CPU samples, and that no look has found in this time, lived between two looks.
constexpr uint64_t longest_unsighted_ns = 1'000'000'000;
constexpr uint64_t interval_worth_telling_ns = 50'000'000;

class WallObserver final : public Observer {
public:
    explicit WallObserver(const ObserverParts& parts) : parts_(parts) {}

    Expected<> start(recording::EventsRecord& events) override {
        events.events = events.events | recording::Events::wall;
        events.wall_interval_ns = interval_ns_;
        // The recording began before the CPU's sampler, which takes a while to start on thousands of threads.
        const auto elapsed_us = static_cast<uint64_t>(parts_.process.time_at(started_at_ns_));
        return lookout_.start(started_at_ns_ - elapsed_us * 1000);
    }

    void stop() override { lookout_.stop(); }

    void take() override {
        lookout_.hold(parts_.run.output.is_stalled());
        sightings_.take();
    }

    void write() override {
        sightings_.for_each_taken([this](const Sighting& sighting) { add(sighting); });
        if (const uint64_t now_ns = monotonic_ns(); now_ns - swept_at_ns_ >= longest_unsighted_ns) {
            close_unsighted_before(std::exchange(swept_at_ns_, now_ns));
        }
        if (parts_.run.output.is_stalled()) notify("Real time is left out for as long as the tool was not reading.");
        if (lookout_.has_left_out_threads())
            notify("Some threads have no blocked time: the agent follows at most 8,192.");
        if (lookout_.has_failed()) notify("Real time ends early: the agent ran out of memory.");
    }

    void finish() override {
        for (auto& [os_id, thread] : threads_) close(thread);
        threads_.clear();
        const uint64_t reached_ns = (monotonic_ns() - started_at_ns_) / std::max<uint64_t>(lookout_.looks(), 1);
        if (reached_ns > std::max(interval_worth_telling_ns, 2 * interval_ns_)) {
            notify("To stay cheap, the agent looked at waiting threads only every " +
                   std::to_string(reached_ns / 1'000'000) + " ms. Shorter waits have rough shares.");
        }
    }

    void renew(Renewal& renewal) override {
        for (auto& [os_id, thread] : threads_) {
            renewal.keep_thread(thread.number);
            renewal.keep_stack(thread.wait_stack);
            thread.account.renew(renewal);
        }
    }

    uint64_t own_cpu_ns() const override { return lookout_.own_cpu_ns(); }

    void on_cpu_sample(const RawSample& sample, const WrittenStacks& stacks) override {
        if (sample.is_tail && !threads_.contains(sample.os_thread)) return;
        Thread& thread = threads_[sample.os_thread];
        thread.number = stacks.thread;
        thread.account.found_running(sample.time_ns, stacks.user, sample.user_ns);
        thread.account.found_running(sample.time_ns, stacks.kernel, sample.kernel_ns);
        if (thread.is_sighted) return;
        thread.unsighted_cpu_ns += sample.user_ns + sample.kernel_ns;
        thread.time_ns = sample.time_ns;
        if (thread.settled_at_ns == 0) thread.settled_at_ns = sample.time_ns;
    }

private:
    struct Thread {
        Id number = 0;
        Id wait_stack = 0;
        WallAccount account;
        uint64_t time_ns = 0;  // of the latest that is known of it
        uint64_t settled_at_ns = 0;
        uint64_t unsighted_cpu_ns = 0;
        bool is_sighted = false;
    };

    void add(const Sighting& sighting) {
        Thread& thread = threads_[sighting.os_thread];
        if (thread.number == 0 || sighting.name.front() != 0)
            thread.number = parts_.samples.thread_of(sighting.os_thread, sighting.name);
        if (!std::exchange(thread.is_sighted, true)) thread.settled_at_ns = sighting.time_ns;
        thread.time_ns = sighting.time_ns;
        thread.account.add_time(sighting.spent);
        thread.account.found_waiting(sighting.time_ns - sighting.weight_ns, thread.wait_stack,
                                     sighting.earlier_weight_ns);
        if (sighting.seen == Seen::in_new_wait || sighting.seen == Seen::in_hidden_wait)
            thread.wait_stack = stack_of(sighting, thread.number);
        thread.account.found_waiting(sighting.time_ns, thread.wait_stack, sighting.weight_ns);

        if (sighting.seen == Seen::ended) {
            close(thread);
            threads_.erase(sighting.os_thread);
        } else if (thread.time_ns >= thread.settled_at_ns + settle_interval_ns) {
            thread.settled_at_ns = thread.time_ns;
            thread.account.settle(thread.time_ns, [&](const WallShare& share) { write_share(thread, share); });
        }
    }

    Id stack_of(const Sighting& sighting, Id thread) {
        Id stack = 0;
        UnloadGate& gate = parts_.run.unload_gate;
        bool is_late = false;
        const auto unwind_it = [&] {
            is_late = gate.has_let_code_go_since(sighting.time_ns);
            if (is_late) return;
            parts_.samples.code().set_unloading(gate.is_unloading());
            stack = parts_.samples.stack_of(sighting.snapshot(), thread);
        };
        if (sighting.seen == Seen::in_hidden_wait) {
            notify(refused_stack_notice);
        } else if (!gate.if_still_loaded(sighting.time_ns, unwind_it) || is_late) {
            parts_.losses.add(Loss::code_unloaded, 1, 0);
            sightings_.note_lost_copy();
        }
        return stack;
    }

    void close_unsighted_before(uint64_t time_ns) {
        // Looks that are far apart, or held, may yet find it.
        if (lookout_.looks() < looks_at_sweep_ + 2 || parts_.run.output.is_stalled()) return;
        looks_at_sweep_ = lookout_.looks();
        for (auto entry = threads_.begin(); entry != threads_.end();) {
            const bool is_over = !entry->second.is_sighted && entry->second.settled_at_ns < time_ns;
            if (is_over) close(entry->second);
            entry = is_over ? threads_.erase(entry) : std::next(entry);
        }
    }

    void close(Thread& thread) {
        if (!thread.is_sighted) thread.account.add_time({.running_ns = static_cast<int64_t>(thread.unsighted_cpu_ns)});
        thread.account.close(thread.time_ns, [&](const WallShare& share) { write_share(thread, share); });
    }

    void write_share(const Thread& thread, const WallShare& share) {
        using recording::ValueKind;
        const recording::Time time = parts_.process.time_at(share.time_ns);
        const Id stack = share.stack != 0 ? share.stack : parts_.definitions.unknown_stack();
        if (share.blocked_ns != 0)
            parts_.samples.write(time, thread.number, stack, {{ValueKind::blocked_ns, share.blocked_ns}});
        if (share.running_ns != 0)
            parts_.samples.write(time, thread.number, stack, {{ValueKind::running_ns, share.running_ns}});
    }

    void notify(const std::string& text) {
        if (notices_.insert(text).second) parts_.encoder.write(recording::NoticeRecord{text});
    }

    const ObserverParts parts_;
    const uint64_t interval_ns_ =
        std::max(shortest_wall_interval_ns,
                 cpu_periods_for_each_look * 1'000'000'000 / std::max(parts_.run.plan.settings.rate_hz, 1U));
    const uint64_t started_at_ns_ = monotonic_ns();
    Sightings sightings_{run_doorbell};
    Lookout lookout_{interval_ns_, sightings_};
    std::unordered_map<Pid, Thread> threads_;
    std::set<std::string> notices_;
    uint64_t swept_at_ns_ = started_at_ns_;
    uint64_t looks_at_sweep_ = 0;
};

}  // namespace

Expected<std::unique_ptr<Observer>> make_wall_observer(const ObserverParts& parts) {
    return std::make_unique<WallObserver>(parts);
}

}  // namespace clrscope::agent
