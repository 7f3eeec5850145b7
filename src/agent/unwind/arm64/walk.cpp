// One step of a walk on arm64, where a call leaves its return address in a register.
#include "agent/unwind/walk.h"

namespace clrscope::agent {
namespace {

// Code built with pointer authentication signs the upper bits of its return address. Only the processor knows which
// those are; one that has no such feature takes this instruction for a nop.
Address without_signature(Address return_address) {
    asm("mov x30, %0\n hint 7 // xpaclri\n mov %0, x30" : "+r"(return_address) : : "x30");
    return return_address;
}

}  // namespace

bool Walk::follow(const Rule& rule) {
    Registers& registers = frame_.registers;
    const bool is_interrupted = frame_.position == Position::interrupted;
    if (!is_interrupted && (rule.saved_return_address == 0 || (rule.base != sp && rule.base != fp))) return false;

    const bool needs_fp = rule.base == sp && !frame_.knows_stack_pointer;
    if (registers[needs_fp ? uint8_t{fp} : rule.base] == unknown_register) return false;
    if (rule.saved_return_address == 0 && registers[rule.return_register] == unknown_register) return false;

    Address frame = registers[rule.base] + rule.offset;
    if (needs_fp) {
        if (rule.saved_fp == 0) return false;
        frame = registers[fp] - rule.saved_fp;
    }
    if (frame < registers[sp] + (rule.saved_return_address == 0 ? 0 : sizeof(Address))) return false;
    const auto return_address =
        rule.saved_return_address == 0 ? registers[rule.return_register] : word_at(frame + rule.saved_return_address);
    if (!return_address) return false;

    if (rule.saved_fp != 0) restore(fp, frame + rule.saved_fp);
    return_to(without_signature(*return_address), frame);
    frame_.knows_stack_pointer = true;
    return true;
}

// For code without tables. The runtime's stubs and the linker's have no frame, and all else has a frame record.
bool Walk::guess(const Site& site) {
    // The caller of a function that has not saved its link register is then missed.
    if (frame_.registers[fp] == unknown_register) return search_for_record(frame_.registers[sp]);
    const Address linked = without_signature(frame_.registers[lr]);
    if (frame_.position == Position::interrupted && code_.is_return_address(linked)) {
        // After a call of its own, a method's link register points into itself.
        if (site.method == 0 || code_.site_at(linked, Position::returned_to).method != site.method) {
            return_to(linked, frame_.registers[sp]);
            return true;
        }
    }
    return return_through_record(frame_.registers[fp]);
}

bool Walk::return_through_record(Address record) {
    const auto saved_fp = word_at(record);
    const auto saved_lr = word_at(record + sizeof(Address));
    if (!saved_fp || !saved_lr || record < frame_.registers[sp]) return false;
    if (!code_.is_return_address(without_signature(*saved_lr))) return false;
    frame_.registers[fp] = *saved_fp;
    return_to(without_signature(*saved_lr), record + 2 * sizeof(Address));
    // A frame record may lie anywhere in its frame.
    frame_.knows_stack_pointer = false;
    return true;
}

}  // namespace clrscope::agent
