// What Windows tells of a thread of this process, without stopping it.
#pragma once

#include <optional>

#include "agent/sampling/sample_buffer.h"
#include "agent/sampling/windows/handle.h"
#include "agent/sampling/windows/thread_ledger.h"

namespace clrscope::agent {

enum class ThreadState : uint8_t { running, waiting, ready_or_unknown };

// While it exists, no other thread can get the same id.
class SystemThread {
public:
    // The thread that was created next after `previous`, or else the first. It may have ended.
    static std::optional<SystemThread> after(const SystemThread* previous);
    std::optional<SystemThread> duplicate() const;

    HANDLE handle() const { return handle_.get(); }
    DWORD id() const { return id_; }
    // Where its NT_TIB is, which has the bounds of its stack, or of its current fiber's.
    Address information_block() const { return information_block_; }

    bool has_ended() const;
    ThreadState state() const;
    ThreadName name() const;

private:
    KernelHandle handle_;
    DWORD id_ = 0;
    Address information_block_ = 0;
};

// Zeros where the system does not know.
CpuTimes times_of_thread(HANDLE thread);
uint64_t cycles_of_thread(HANDLE thread);

}  // namespace clrscope::agent
