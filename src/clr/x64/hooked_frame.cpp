// The stack pointer of a hooked function on x64.
#include "clr/hook_stubs.h"
#include "clr/stack_reading.h"

namespace clrscope::clr {
namespace {

// How the record of the runtime's own stub begins. It is private, but no call tells where a hooked frame is.
struct SavedRegisters {
    FunctionId function;
    Address frame_pointer;
    Address stack_pointer;
    Address return_address;
};

}  // namespace

Address stack_pointer_of(EltInfo call_info) noexcept {
    const auto record = read_stack<Address>(static_cast<Address>(call_info));
    if (!is_a_little_above(record, static_cast<Address>(call_info))) return unknown_stack_pointer;
    const auto saved = read_stack<SavedRegisters>(record);
    const bool is_as_expected = is_a_little_above(saved.stack_pointer, record) &&
                                read_stack<Address>(saved.stack_pointer - sizeof(Address)) == saved.return_address;
    return is_as_expected ? saved.stack_pointer : unknown_stack_pointer;
}

}  // namespace clrscope::clr
