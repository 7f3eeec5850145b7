// One step of a walk on x86-64, where a call leaves its return address on the stack.
#include "agent/unwind/walk.h"

#include <algorithm>

#include "agent/unwind/byte_cursor.h"

namespace clrscope::agent {
namespace {

using PrologBytes = std::array<uint8_t, 48>;

// What a function has put on the stack under its frame record, as far as its first instructions tell.
size_t least_size_under_record(const PrologBytes& code) {
    ByteCursor in(code);
    in.skip({0xf3, 0x0f, 0x1e, 0xfa});  // endbr64
    if (!in.skip({0x55}) || !(in.skip({0x48, 0x89, 0xe5}) || in.skip({0x48, 0x8b, 0xec}))) return 0;
    size_t size = 0;
    while (in.skip({0x41, 0x57}) || in.skip({0x41, 0x56}) || in.skip({0x41, 0x55}) || in.skip({0x41, 0x54}) ||
           in.skip({0x53}) || in.skip({0x50})) {
        size += sizeof(Address);
    }
    if (in.skip({0x48, 0x83, 0xec})) return size + std::max<int8_t>(in.take<int8_t>(), 0);  // sub rsp
    return in.skip({0x48, 0x81, 0xec}) ? size + std::max(in.take<int32_t>(), 0) : size;
}

}  // namespace

bool Walk::follow(const Rule& rule) {
    const bool base_is_known =
        frame_.position == Position::interrupted || rule.base == rsp || rule.base == rbp || rule.base == rbx;
    if (!base_is_known || frame_.registers[rule.base] == unknown_register) return false;

    Address frame = frame_.registers[rule.base] + rule.offset;
    if (rule.kind == Rule::Kind::indirect) frame = word_at(frame).value_or(0) + rule.addend;
    if (frame <= frame_.registers[rsp]) return false;
    const auto return_address = word_at(frame + rule.saved_return_address);
    if (!return_address) return false;

    if (rule.rbp_points_at_saved_rbp && frame_.registers[rbp] < frame) restore(rbp, frame_.registers[rbp]);
    if (rule.saved_rbp != 0) restore(rbp, frame + Rule::offset_of_slot(rule.saved_rbp));
    if (rule.saved_rbx != 0) restore(rbx, frame + Rule::offset_of_slot(rule.saved_rbx));
    return_to(*return_address, frame);
    return true;
}

// For code without tables: a return address at the top of the stack, or else the frame pointer.
bool Walk::guess(const Site& site) {
    const Address frame_pointer = frame_.registers[rbp];
    if (frame_pointer == unknown_register && site.rule.base == rbp) {
        const Address inside = frame_.registers[rip] - (frame_.position == Position::returned_to ? 1 : 0);
        const auto prolog = code_.memory().read<PrologBytes>(inside - site.offset);
        return search_for_record(frame_.registers[rsp] + (prolog ? least_size_under_record(*prolog) : 0));
    }

    // The runtime's stubs have no frame, but a dispatch stub pushes up to two registers, and a thunk two indexes.
    constexpr size_t most_words_pushed_by_a_stub = 3;
    const auto try_return_through = [&](Address slot) {
        const auto word = word_at(slot);
        if (!word || !code_.is_return_address(*word)) return false;
        return_to(*word, slot + sizeof(Address));
        return true;
    };

    const size_t words = frame_.position == Position::interrupted ? most_words_pushed_by_a_stub + 1 : 0;
    for (size_t word = 0; word < words; ++word) {
        const Address slot = frame_.registers[rsp] + word * sizeof(Address);
        if (slot == frame_pointer) break;
        if (try_return_through(slot)) return true;
    }
    if (frame_pointer == unknown_register) return search_for_record(frame_.registers[rsp]);
    return return_through_record(frame_pointer);
}

bool Walk::return_through_record(Address record) {
    const auto saved_frame_pointer = word_at(record);
    if (!saved_frame_pointer || record < frame_.registers[rsp]) return false;
    const auto return_address = word_at(record + sizeof(Address));
    if (!return_address || !code_.is_return_address(*return_address)) return false;
    frame_.registers[rbp] = *saved_frame_pointer;
    return_to(*return_address, record + 2 * sizeof(Address));
    return true;
}

}  // namespace clrscope::agent
