// Copies the stack of another thread, which may wake or end meanwhile.
#include "agent/waiting/linux/foreign_stack.h"

#include <sys/auxv.h>
#include <unistd.h>

#include <algorithm>

namespace clrscope::agent {
namespace {

// The C library keeps a thread's descriptor at the base of its stack, and it is known by a pointer to itself beside the
// thread's id. A sandbox may kill the process for the system calls that would tell. Not finding it costs only time.
std::optional<Address> find_thread_descriptor(const Snapshot& stack, AddressRange within, Pid thread) {
    constexpr Address word = sizeof(Address);
    const auto has_id_at = [&](Address address) {
        return static_cast<Pid>(stack.word_at(address).value_or(0)) == thread;
    };
    for (Address at = within.begin / word * word; at < within.end; at += word) {
        if (stack.word_at(at) != at) continue;
        const bool is_glibc_robust_list = stack.word_at(at - word) == at && has_id_at(at - 2 * word);
        const bool is_musl_thread =
            stack.word_at(at + word) != at && (has_id_at(at + 4 * word) || has_id_at(at + 6 * word));
        if (is_glibc_robust_list || is_musl_thread) return at;
    }
    return std::nullopt;
}

}  // namespace

// The kernel puts its random bytes at the base of the main thread's stack.
ForeignStack::ForeignStack(Pid thread) : thread_(thread), base_(thread == getpid() ? getauxval(AT_RANDOM) : 0) {}

void ForeignStack::copy_from(Address stack_pointer, const OwnMemory& memory, StackCopy& copy) {
    const Address limit = stack_pointer + largest_waiting_stack;
    Address end = base_ > stack_pointer ? std::min(base_, limit) : limit;
    copy.bytes.clear();
    Address at = stack_pointer;
    while (at < end) {
        const Address next = std::min(end, at / page_size * page_size + page_size);
        copy.bytes.resize(next - stack_pointer);
        if (!memory.read(at, std::span(copy.bytes).subspan(at - stack_pointer))) break;
        if (base_ == 0) {
            Snapshot so_far{.stack = copy.bytes};
            so_far.registers[stack_register] = stack_pointer;
            constexpr Address descriptor_reach = 64;
            base_ = find_thread_descriptor(so_far, {at - descriptor_reach, next}, thread_).value_or(0);
            if (base_ != 0) end = next;
        }
        at = next;
    }
    copy.bytes.resize(at - stack_pointer);
    copy.is_partial = at == limit;
}

}  // namespace clrscope::agent
