// Reads this process's memory at addresses that may not be mapped.
#include "agent/unwind/own_memory.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

namespace clrscope::agent {

// Through a pipe the kernel does the reading and reports a fault as an error. Sandboxes forbid process_vm_readv and
// /proc/self/mem, but never this.
Expected<OwnMemory> OwnMemory::open() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) {
        return fail("the agent cannot open a pipe: " + system_reason(errno),
                    "Raise the program's limit on open files.");
    }
    OwnMemory memory;
    memory.read_end_ = Descriptor(ends[0]);
    memory.write_end_ = Descriptor(ends[1]);
    return memory;
}

bool OwnMemory::read(Address address, std::span<uint8_t> into) const {
    // Not through write(): a sanitizer or another preloaded wrapper would look at the memory first.
    const long written = syscall(SYS_write, write_end_.get(), address, into.size());
    return written > 0 && ::read(read_end_.get(), into.data(), written) == static_cast<ssize_t>(into.size());
}

}  // namespace clrscope::agent
