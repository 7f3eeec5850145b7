// What Windows tells of a thread of this process, without stopping it.
#pragma once

#include <optional>

#include "agent/sampling/sample_buffer.h"
#include "agent/sampling/windows/thread_ledger.h"
#include "base/windows/handle.h"

namespace clrscope::agent {

enum class ThreadState : uint8_t { running, waiting, ready_or_unknown };

// While it exists, no other thread can get the same id.
class SystemThread {
public:
    // The thread that was created next after `previous`, or else the first. It may have ended.
    static std::optional<SystemThread> after(const SystemThread* previous);
    std::optional<SystemThread> duplicate() const;

    HANDLE handle() const { return handle_of(handle_); }
    DWORD id() const { return id_; }
    // Where its NT_TIB is, which has the bounds of its stack, or of its current fiber's.
    Address information_block() const;

    // Zeros if the system no longer knows.
    CpuTimes times() const;
    bool has_ended() const;
    ThreadState state() const;
    ThreadName name() const;

private:
    Descriptor handle_;
    DWORD id_ = 0;
    mutable Address information_block_ = 0;
};

// 0 where the system does not count them.
uint64_t cycles_of_thread(HANDLE thread);

}  // namespace clrscope::agent
