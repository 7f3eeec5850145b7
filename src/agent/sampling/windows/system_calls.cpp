// Tells from where a thread was stopped whether it was working.
#include "agent/sampling/windows/system_calls.h"

#include <algorithm>

#include "base/windows/handle.h"

namespace clrscope::agent {

SystemCalls::SystemCalls() {
    for (const char* name : {"NtDelayExecution", "NtRemoveIoCompletion", "NtRemoveIoCompletionEx",
                             "NtSignalAndWaitForSingleObject", "NtWaitForAlertByThreadId", "NtWaitForKeyedEvent",
                             "NtWaitForMultipleObjects", "NtWaitForSingleObject", "NtWaitForWorkViaWorkerFactory"}) {
        const auto stub = reinterpret_cast<Address>(system_function<void()>(L"ntdll", name));
        if (stub != 0) waits_.push_back({stub, stub + system_call_stub_size});
    }
}

Found SystemCalls::classify(Address instruction, ThreadState state) const {
    if (!follows_system_call(memory_, instruction)) return Found::in_user_code;
    const bool is_wait = std::ranges::any_of(waits_, [&](AddressRange stub) { return stub.contains(instruction); });
    // Waits cost kernel time too. But the thread may have reached this one since it was seen running.
    if (state == ThreadState::running) return is_wait ? Found::maybe_blocked : Found::working_in_kernel;
    return is_wait ? Found::waiting : Found::maybe_blocked;
}

}  // namespace clrscope::agent
