// What the agent needs from Windows for threads.
#include "agent/system.h"

#include <algorithm>

#include "base/windows/handle.h"
#include "base/windows/wide.h"
// It needs windows.h first.
#include <winternl.h>

namespace clrscope::agent {

Pid current_thread_id() { return static_cast<Pid>(GetCurrentThreadId()); }

// GetThreadDescription makes this call, but allocates.
void read_own_thread_name(std::array<char, 16>& name) {
    // winternl.h has too few classes in its enumeration.
    using Query = NTSTATUS NTAPI(HANDLE, int, void*, ULONG, ULONG*);
    const auto query = reinterpret_cast<Query*>(reinterpret_cast<void (*)()>(NtQueryInformationThread));
    constexpr int thread_name_information = 38;
    constexpr size_t longest = 128;
    struct {
        UNICODE_STRING text;
        std::array<wchar_t, longest> room;
    } answer{};
    name = {};
    if (query(GetCurrentThread(), thread_name_information, &answer, sizeof answer, nullptr) < 0) return;
    std::array<char, 3 * longest> whole{};
    WideCharToMultiByte(CP_UTF8, 0, answer.text.Buffer, answer.text.Length / 2, whole.data(),
                        static_cast<int>(whole.size()), nullptr, nullptr);
    std::copy_n(whole.begin(), name.size() - 1, name.begin());
}

void wake_sleeper_on(std::atomic<int>& word) { WakeByAddressSingle(&word); }

void sleep_on(std::atomic<int>& word, std::chrono::nanoseconds longest) {
    int zero = 0;
    WaitOnAddress(&word, &zero, sizeof zero,
                  static_cast<DWORD>(std::chrono::ceil<std::chrono::milliseconds>(longest).count()));
}

std::string uncut_thread_name(Pid thread, std::string_view start) {
    std::string whole = thread_name_of(0, thread);
    return whole.starts_with(start) ? whole : std::string(start);
}

std::thread start_quiet_thread(const char* name, std::function<void()> body) {
    return std::thread([name = wide_of(name), body = std::move(body)] {
        const auto describe =
            system_function<HRESULT WINAPI(HANDLE, const wchar_t*)>(L"kernelbase", "SetThreadDescription");
        if (describe) describe(GetCurrentThread(), name.c_str());
        body();
    });
}

// A DLL hears of the exit only after Windows has ended every other thread, whatever locks they held.
void allow_signals_of_managed_code() {}

void call_at_exit(void (* /*last*/)()) {}

AtThreadExit::AtThreadExit(void (*last)(void*)) : key_(FlsAlloc(last)) {}
void AtThreadExit::set(void* value) const { FlsSetValue(key_, value); }

}  // namespace clrscope::agent
