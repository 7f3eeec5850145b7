// What Windows tells of a thread of this process, without stopping it.
#include "agent/sampling/windows/system_thread.h"

#include <bit>

#include "base/process.h"
#include "base/windows/handle.h"

namespace clrscope::agent {
namespace {

// THREAD_BASIC_INFORMATION.
struct BasicFacts {
    static constexpr int information_class = 0;
    LONG exit_status;
    Address environment_block;
    Address process;
    Address thread;
    ULONG_PTR affinity;
    LONG priority;
    LONG base_priority;
};

// SYSTEM_THREAD_INFORMATION, which Windows 10 gives for a single thread.
struct SchedulingFacts {
    static constexpr int information_class = 40;
    static constexpr ULONG running = 2;
    static constexpr ULONG terminated = 4;
    static constexpr ULONG waiting = 5;
    std::array<int64_t, 3> times;
    ULONG wait_time;
    Address start;
    Address process;
    Address thread;
    LONG priority;
    LONG base_priority;
    ULONG context_switches;
    ULONG state;
    ULONG wait_reason;
};

struct ThreadCalls {
    using Next = LONG NTAPI(HANDLE process, HANDLE thread, ACCESS_MASK, ULONG attributes, ULONG flags, HANDLE* next);
    using Query = LONG NTAPI(HANDLE thread, int information_class, void* facts, ULONG size, ULONG* written);

    Next* next = system_function<Next>(L"ntdll", "NtGetNextThread");
    Query* query = system_function<Query>(L"ntdll", "NtQueryInformationThread");
};

const ThreadCalls& thread_calls() {
    static const ThreadCalls calls;
    return calls;
}

template <class Facts>
std::optional<Facts> facts_of(HANDLE thread) {
    Facts facts{};
    const auto query = thread_calls().query;
    if (!query || query(thread, Facts::information_class, &facts, sizeof facts, nullptr) < 0) return std::nullopt;
    return facts;
}

}  // namespace

// A Toolhelp snapshot would list every thread of the machine.
std::optional<SystemThread> SystemThread::after(const SystemThread* previous) {
    constexpr ACCESS_MASK access = THREAD_QUERY_INFORMATION | THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT | SYNCHRONIZE;
    const auto next = thread_calls().next;
    HANDLE handle = nullptr;
    if (!next || next(GetCurrentProcess(), previous ? previous->handle() : nullptr, access, 0, 0, &handle) < 0)
        return std::nullopt;
    SystemThread thread;
    thread.handle_ = owning(handle);
    thread.id_ = GetThreadId(handle);
    return thread;
}

std::optional<SystemThread> SystemThread::duplicate() const {
    HANDLE second = nullptr;
    if (!DuplicateHandle(GetCurrentProcess(), handle(), GetCurrentProcess(), &second, 0, FALSE, DUPLICATE_SAME_ACCESS))
        return std::nullopt;
    SystemThread thread;
    thread.handle_ = owning(second);
    thread.id_ = id_;
    return thread;
}

// Under Wine a thread has none until it has started.
Address SystemThread::information_block() const {
    if (information_block_ == 0)
        information_block_ = facts_of<BasicFacts>(handle()).value_or(BasicFacts{}).environment_block;
    return information_block_;
}

bool SystemThread::has_ended() const { return WaitForSingleObject(handle(), 0) != WAIT_TIMEOUT; }

ThreadState SystemThread::state() const {
    const auto facts = facts_of<SchedulingFacts>(handle());
    // Microsoft documents the structure but not this way to get it, so the answer has to prove itself.
    if (!facts || facts->thread != id_) return ThreadState::ready_or_unknown;
    if (facts->state == SchedulingFacts::running) return ThreadState::running;
    const bool is_idle = facts->state == SchedulingFacts::waiting || facts->state == SchedulingFacts::terminated;
    return is_idle ? ThreadState::waiting : ThreadState::ready_or_unknown;
}

ThreadName SystemThread::name() const {
    const std::string text = thread_name_of(0, static_cast<Pid>(id_));
    ThreadName name{};
    size_t size = std::min(text.size(), name.size() - 1);
    while (size > 0 && (text[size] & 0xc0) == 0x80) --size;  // never half a character
    text.copy(name.data(), size);
    return name;
}

CpuTimes SystemThread::times() const {
    FILETIME created{};
    FILETIME ended{};
    FILETIME kernel{};
    FILETIME user{};
    if (!GetThreadTimes(handle(), &created, &ended, &kernel, &user)) return {};
    return {std::bit_cast<uint64_t>(user) * 100, std::bit_cast<uint64_t>(kernel) * 100};
}

uint64_t cycles_of_thread(HANDLE thread) {
    ULONG64 cycles = 0;
    return QueryThreadCycleTime(thread, &cycles) ? cycles : 0;
}

}  // namespace clrscope::agent
