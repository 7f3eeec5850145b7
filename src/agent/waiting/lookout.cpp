// Looks at all the program's threads, from a thread of its own, as often as a fixed share of a processor allows.
#include "agent/waiting/lookout.h"

#include <algorithm>
#include <future>
#include <random>
#include <utility>

#include "agent/own_threads.h"
#include "agent/tracing/trace_clock.h"
#include "base/duration.h"

namespace clrscope::agent {
namespace {

// It rests this many times as long as a look takes, which holds it to 1.5% of a processor.
constexpr uint64_t rest_for_each_look = 66;
constexpr uint64_t longest_look_interval_ns = 5'000'000'000;
// Threads that have long stood still take turns, so that thousands of them do not slow the looks at the others.
constexpr size_t least_quiet_quota = 32;
constexpr uint64_t ns_for_each_quiet_look = 200'000;
constexpr uint64_t silence_of_waits_ns = 100'000'000;

}  // namespace

Expected<> Lookout::start(uint64_t since_ns) {
    auto opened = std::make_shared<std::promise<Expected<>>>();
    auto outcome = opened->get_future();
    round_.time_ns = since_ns;
    thread_ = start_own_thread("clrscope-wall", [this, opened = std::move(opened)] {
        const auto probes = open_thread_probes();
        if (!probes) return opened->set_value(fail(probes.error()));
        opened->set_value({});
        try {
            keep_looking(**probes);
        } catch (const std::exception&) {
            has_failed_ = true;
        }
        // Here, because only this thread can close their descriptors.
        lively_.clear();
        quiet_.clear();
    });
    return outcome.get();
}

void Lookout::stop() {
    is_stopping_ = true;
    wake_.ring();
    if (thread_.joinable()) thread_.join();
}

void Lookout::keep_looking(ThreadProbes& probes) {
    std::minstd_rand random(static_cast<uint32_t>(current_thread_id()));
    uint64_t interval_ns = shortest_interval_ns_;
    round_.longest_silence_ns = silence_of_waits_ns;
    while (!is_stopping_) {
        look(probes, std::max<size_t>(least_quiet_quota, interval_ns / ns_for_each_quiet_look));
        const uint64_t used_ns = thread_cpu_ns();
        // One dear look, such as the first, must not stop the looking for seconds.
        const uint64_t wanted_ns =
            std::min((used_ns - own_cpu_ns_.exchange(used_ns)) * rest_for_each_look, 4 * interval_ns);
        interval_ns = std::clamp((7 * interval_ns + wanted_ns) / 8, shortest_interval_ns_, longest_look_interval_ns);
        // Uneven, so that looks keep step with nothing that the program does.
        wake_.wait(
            std::chrono::nanoseconds(std::uniform_int_distribution(interval_ns / 2, interval_ns * 3 / 2)(random)));
    }
    round_.longest_silence_ns = 0;
    look(probes, most_followed_threads);
    own_cpu_ns_ = thread_cpu_ns();
}

void Lookout::look(ThreadProbes& probes, size_t quiet_quota) {
    const uint64_t last_ns = std::exchange(round_.time_ns, monotonic_ns());
    const uint64_t paused_before_ns = round_.paused_ns;
    if (is_held_ || !trace_clock.is_running()) round_.paused_ns += round_.time_ns - last_ns;
    const bool is_first = looks_++ == 0;

    const auto is_wanted = [&](Pid thread) {
        if (followed_.contains(thread) || is_own_thread(thread)) return false;
        if (followed_.size() >= most_followed_threads) has_left_out_threads_ = true;
        return followed_.size() < most_followed_threads;
    };
    probes.find_new(is_wanted, [&](Pid thread, std::unique_ptr<ThreadProbe> probe) {
        followed_.insert(thread);
        lively_.emplace_back(thread, std::move(probe), last_ns, !is_first, paused_before_ns);
    });
    if (is_held_) return;

    const size_t quiet = std::min(quiet_.size(), quiet_quota);
    look_at_first(lively_, lively_.size());
    look_at_first(quiet_, quiet);
}

void Lookout::look_at_first(Threads& threads, size_t count) {
    using Outcome = FollowedThread::Outcome;
    for (; count != 0; --count) {
        const Outcome outcome = threads.front().look(round_);
        if (outcome == Outcome::no_room) return;
        FollowedThread thread = std::move(threads.front());
        threads.pop_front();
        if (outcome == Outcome::ended) {
            followed_.erase(thread.os_id());
        } else {
            (outcome == Outcome::quiet ? quiet_ : lively_).push_back(std::move(thread));
        }
    }
}

}  // namespace clrscope::agent
