// Finds the locals of a JIT-compiled method that is raising a callback on this thread.
//
// Mono's own call reads them through the registers in the call context, which its JIT leaves as zeros, and so crashes.
// The registers can be had by unwinding the native frames between here and the method.
#include "mono/compiled_locals.h"

#include <unwind.h>

#include <array>
#include <span>

#include "mono/debug_info.h"

namespace clrscope::mono {
namespace {

enum class Mode : uint32_t { in_register = 0, at_offset = 1, through_offset = 4, through_struct_address = 6 };

// By the processor's numbers. Only those that a call keeps can hold a local.
using KeptRegisters = std::array<std::optional<std::uintptr_t>, 16>;

KeptRegisters registers_in(const DebugInfo& method) {
    struct Search {
        const DebugInfo& method;
        KeptRegisters registers;
    } search{method};
    const auto visit = [](_Unwind_Context* frame, void* state) {
        auto& [wanted, registers] = *static_cast<Search*>(state);
        if (_Unwind_GetIP(frame) - wanted.code_start >= wanted.code_size) return _URC_NO_REASON;
        constexpr int rbp = 5, rbp_in_dwarf = 6;
        for (const int number : {3, rbp, 12, 13, 14, 15}) {
            registers[number] = _Unwind_GetGR(frame, number == rbp ? rbp_in_dwarf : number);
        }
        return _URC_END_OF_STACK;
    };
    _Unwind_Backtrace(visit, &search);
    return search.registers;
}

LocalPlace place_of(const Variable& variable, const KeptRegisters& registers) {
    const uint32_t number = variable.mode_and_register & 0x0fffffff;
    if (number >= registers.size() || !registers[number]) return {};
    const auto* const slot = reinterpret_cast<const void* const*>(*registers[number] + variable.offset);
    switch (static_cast<Mode>(variable.mode_and_register >> 28)) {
        case Mode::in_register: return {.in_register = registers[number]};
        case Mode::at_offset: return {static_cast<const void*>(slot)};
        case Mode::through_offset:
        case Mode::through_struct_address: return {*slot};
    }
    return {};
}

}  // namespace

std::vector<LocalPlace> places_of_locals(Method method) {
    const auto info = find_debug_info(method);
    if (!info || info->has_variables == 0) return {};
    const KeptRegisters registers = registers_in(*info);
    std::vector<LocalPlace> places;
    places.reserve(info->local_count);
    for (const Variable& local : std::span(info->locals, info->local_count))
        places.push_back(place_of(local, registers));
    return places;
}

}  // namespace clrscope::mono
