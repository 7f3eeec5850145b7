// Runs the sampler as it runs on real Windows, with a stand-in for the cycle counts that Wine lacks.
#include <windows.h>

#include <atomic>
#include <cstdio>
#include <thread>

#include "agent/sampling/sampler.h"
#include "agent/tracing/trace_clock.h"
#include "base/duration.h"

namespace {

using namespace clrscope;

std::atomic<DWORD> worker_id = 0;
std::atomic<uint64_t> worker_cycles = 1;
std::atomic<int> looks_at_worker = 0;

BOOL WINAPI count_cycles(HANDLE thread, PULONG64 cycles) {
    const bool is_worker = GetThreadId(thread) == worker_id;
    if (is_worker) ++looks_at_worker;
    *cycles = is_worker ? worker_cycles.load() : 1;
    return TRUE;
}

// Returns the time worked, by the wall clock. A long gap between two turns is time that the thread did not have.
uint64_t work_in_bursts(int bursts) {
    constexpr uint64_t burst_ns = 8'000'000;
    constexpr uint64_t longest_turn_ns = 20'000;
    uint64_t worked_ns = 0;
    for (int burst = 1; burst <= bursts; ++burst) {
        Sleep(4);
        uint64_t last_ns = monotonic_ns();
        uint64_t last_cycles = agent::read_counter();
        while (worked_ns < burst * burst_ns) {
            for (int step = 0; step < 50; ++step) YieldProcessor();
            const uint64_t cycles = agent::read_counter();
            const uint64_t turn_cycles = cycles - std::exchange(last_cycles, cycles);
            const uint64_t ns = monotonic_ns();
            const uint64_t turn_ns = ns - std::exchange(last_ns, ns);
            if (turn_ns > longest_turn_ns || turn_cycles > longest_turn_ns * 10) continue;
            worked_ns += turn_ns;
            worker_cycles += turn_cycles;
        }
    }
    return worked_ns;
}

}  // namespace

// The linker takes this in place of the import.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" auto* const __imp_QueryThreadCycleTime = &count_cycles;

int main() {  // NOLINT(bugprone-exception-escape): that fails the test, as it should
    agent::SampleBuffer buffer(agent::run_doorbell);
    agent::Losses losses;
    const auto sampler = agent::make_cpu_sampler({.rate_hz = 1000}, buffer, losses);
    if (!sampler->start()) return 1;
    uint64_t worked_ns = 0;
    std::thread([&] {
        worker_id = GetCurrentThreadId();
        worked_ns = work_in_bursts(60);
        // Time that no look has seen when a thread ends has no stack, and counts as lost.
        for (const int enough = looks_at_worker + 3; looks_at_worker < enough;) YieldProcessor();
    }).join();
    sampler->stop();

    uint64_t samples = 0;
    uint64_t sampled_ns = 0;
    uint64_t of_others = 0;
    buffer.drain([] {},
                 [&](const agent::RawSample& sample) {
                     const uint64_t weight_ns = sample.user_ns + sample.kernel_ns;
                     if (static_cast<DWORD>(sample.os_thread) != worker_id) ++of_others;
                     if (weight_ns != 0) ++samples;
                     sampled_ns += weight_ns;
                 });
    std::printf(R"({"worked_ns": %llu, "sampled_ns": %llu, "samples": %llu, "of_others": %llu})", worked_ns, sampled_ns,
                samples, of_others);
}
