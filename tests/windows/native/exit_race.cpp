// Holds the heap's lock and then ends the process, on a thread that is being suspended over and over.
#include <windows.h>

#include <atomic>
#include <thread>

#include "agent/sampling/windows/suspension.h"

int main() {  // NOLINT(bugprone-exception-escape): that fails the test, as it should
    using namespace clrscope::agent;
    const auto first_thread = SystemThread::after(nullptr);
    if (!first_thread || first_thread->id() != GetCurrentThreadId()) return 1;
    std::atomic<int> captures = 0;
    std::thread([&] {
        SampleBuffer buffer(run_doorbell);
        const Suspender suspender(buffer);
        for (;;) {
            const auto capture = suspender.capture(*first_thread);
            if (capture && capture->sample) buffer.commit(*capture->sample);
            ++captures;
            // Or the other thread would hardly ever run.
            for (int turn = 0; turn < 5000; ++turn) YieldProcessor();
        }
    }).detach();
    while (captures < 50) {
        // Most suspensions find it held, so one that allocated would never end.
        HeapLock(GetProcessHeap());
        for (int turn = 0; turn < 1000; ++turn) YieldProcessor();
        HeapUnlock(GetProcessHeap());
    }
    ExitProcess(7);
}
