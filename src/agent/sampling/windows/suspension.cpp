// Stops a thread for just as long as it takes to copy its registers and its stack.
//
// The thread may hold any lock of the program's, the heap's or the loader's. So `copy` takes no lock, allocates nothing
// and calls nothing that might.
#include "agent/sampling/windows/suspension.h"

#include <algorithm>

#include "agent/unwind/windows/regions.h"
#include "base/windows/handle.h"

namespace clrscope::agent {

Suspender::Suspender(SampleBuffer& buffer)
    : buffer_(buffer),
      hold_off_exit_(system_function<LockCall>(L"ntdll", "RtlAcquirePebLock")),
      allow_exit_(system_function<LockCall>(L"ntdll", "RtlReleasePebLock")) {}

std::optional<StoppedThread> Suspender::capture(const SystemThread& thread) const {
    if (!hold_off_exit_ || !allow_exit_) return std::nullopt;
    const Address information_block = thread.information_block();
    // ExitProcess ends all other threads. If it ended this one now, its own could stay suspended for good. It takes
    // this lock first.
    hold_off_exit_();
    std::optional<StoppedThread> captured;
    // Suspensions are counted, so this neither ends one of the runtime's nor is ended by it.
    if (SuspendThread(thread.handle()) != static_cast<DWORD>(-1)) {
        captured = copy(thread.handle(), information_block);
        ResumeThread(thread.handle());
    }
    allow_exit_();
    return captured;
}

// The kernel does the copying, because TerminateThread frees the stack even of a suspended thread.
std::optional<StoppedThread> Suspender::copy(HANDLE thread, Address information_block) const noexcept {
    CONTEXT context{};
    // NOLINTNEXTLINE(misc-redundant-expression): both name the processor
    context.ContextFlags = CONTEXT_CONTROL | CONTEXT_INTEGER;
    // SuspendThread only asks. This returns once the thread has stopped.
    if (!GetThreadContext(thread, &context)) return std::nullopt;
    const Registers registers = registers_in(context);
    const Address top = registers[stack_register];

    NT_TIB block{};
    copy_through_kernel(information_block, &block, sizeof block);
    const AddressRange committed{reinterpret_cast<Address>(block.StackLimit),
                                 reinterpret_cast<Address>(block.StackBase)};
    // A new frame can reach into the guard page, which must not be touched. Nothing has been written there yet.
    const Address first_written = std::max(top, committed.begin);
    // Otherwise the thread is between two fibers, or on a stack that the program made itself.
    const bool is_on_its_stack = first_written - top <= page_size && committed.contains(first_written);
    const size_t whole_size = is_on_its_stack ? committed.end - top : 0;
    const size_t size = std::min(whole_size, largest_stack_copy);

    RawSample* const sample = buffer_.reserve(size);
    if (!sample) return StoppedThread{registers[instruction_register]};
    sample->registers = registers;
    sample->is_partial = size < whole_size;
    if (size != 0) {
        const size_t unwritten = first_written - top;
        const bool is_copied = copy_through_kernel(first_written, sample->stack() + unwritten, size - unwritten);
        std::fill_n(sample->stack(), is_copied ? unwritten : size, uint8_t{0});
    }
    return StoppedThread{registers[instruction_register], sample};
}

}  // namespace clrscope::agent
