// Prints the nanoseconds that two reads of the probes' clock take, in the fastest of many batches.
#include <x86intrin.h>

#include <algorithm>
#include <chrono>
#include <cstdio>

int main() {
    using Clock = std::chrono::steady_clock;
    constexpr int batch = 200'000;
    std::chrono::duration<double, std::nano> least = std::chrono::seconds(1);
    volatile unsigned long long ticks = 0;
    for (const auto end = Clock::now() + std::chrono::seconds(1); Clock::now() < end;) {
        const auto start = Clock::now();
        for (int turn = 0; turn < batch; ++turn) {
            const unsigned long long entered = __rdtsc();
            ticks = __rdtsc() - entered;
        }
        least = std::min<decltype(least)>(least, Clock::now() - start);
    }
    return std::printf("%f\n", least.count() / batch) > 0 && ticks != 0 ? 0 : 1;
}
