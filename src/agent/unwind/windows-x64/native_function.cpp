// The native function around an address on x64 Windows, and the unwind rule there.
#include "agent/unwind/windows/native_function.h"

#include <algorithm>

#include "agent/unwind/instructions.h"
#include "agent/unwind/x64/function_table.h"

namespace clrscope::agent {
namespace {

std::optional<RuntimeFunction> part_at(const OwnMemory& memory, const NativeModule& module, Address instruction) {
    const Address base = module.extent.begin;
    const RuntimeFunction* const part = function_covering(module.functions, instruction - base);
    if (!part) return std::nullopt;
    // An odd offset leads to the entry of the function that this is a piece of.
    return part->unwind_info % 2 == 0 ? *part : memory.read<RuntimeFunction>(base + part->unwind_info - 1);
}

// Whether a function could begin after `code`, which ends at `address`: after padding, a return or a jump.
bool may_begin_function(Bytes code, Address address) {
    const auto back = [&](size_t count) { return count <= code.size() ? code[code.size() - count] : 0; };
    // Code that is compiled for size is aligned less.
    if (address % 4 == 0 && back(1) == 0xcc) return true;
    const bool is_return = back(1) == 0xc3 || (back(3) == 0xc2 && back(1) == 0);
    const bool is_jump = back(2) == 0xeb || back(2) == 0xff || back(5) == 0xe9 || (back(6) == 0xff && back(5) == 0x25);
    return address % 16 == 0 && (back(1) == 0x90 || is_return || is_jump);
}

// The table leaves out functions that touch neither the stack nor a saved register. Where it is in doubt, this splits
// one in two, so that part of it has no name rather than its neighbour's.
Address start_of_leaf(const OwnMemory& memory, const NativeModule& module, Address instruction) {
    const Address base = module.extent.begin;
    const auto after = std::ranges::upper_bound(module.functions, instruction - base, {},
                                                [](const RuntimeFunction& it) { return Address{it.begin}; });
    // No section begins within a page, so one page is safe to read. A function that began in the page before is split.
    const Address page = instruction / page_size * page_size;
    const Address earliest = std::max(page, after == module.functions.begin() ? 0 : base + std::prev(after)->end);
    std::array<uint8_t, page_size> code;
    if (!memory.read(page, code)) return instruction;
    for (Address start = instruction; start > earliest; --start) {
        if (may_begin_function(std::span(code).first(start - page), start)) return start;
    }
    return std::min(earliest, instruction);
}

}  // namespace

NativeFunction native_function_at(const OwnMemory& memory, const NativeModule& module, Address instruction,
                                  Position position) {
    const auto part = part_at(memory, module, instruction);
    if (!part) {
        // Only hand-written code calls anything without being in the table.
        const Rule at_entry{.kind = Rule::Kind::direct, .offset = sizeof(Address)};
        return {start_of_leaf(memory, module, instruction), position == Position::interrupted ? at_entry : Rule{}};
    }

    const Address base = module.extent.begin;
    const Address start = base + first_part_of(memory, base, *part).begin;
    std::array<uint8_t, longest_epilog> code;
    if (position == Position::interrupted && memory.read(instruction, code)) {
        const auto target = jump_target(code, instruction);
        const auto target_part = target ? part_at(memory, module, *target) : std::nullopt;
        // A jump to the start is a call of itself, and so has no frame either.
        const bool stays_inside =
            target_part && *target != start && base + first_part_of(memory, base, *target_part).begin == start;
        const auto rule =
            stays_inside ? std::nullopt : epilog_rule(code, instruction, {base + part->begin + 1, base + part->end});
        if (rule) return {start, *rule};
    }
    const Address next = position == Position::returned_to ? instruction + 1 : instruction;
    return {start, table_rule_at(memory, base, *part, next)};
}

}  // namespace clrscope::agent
