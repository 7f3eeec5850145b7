// One step of a walk on x86-64, where a call leaves its return address on the stack.
#include "agent/unwind/walk.h"

namespace clrscope::agent {

bool Walk::follow(const Rule& rule) {
    const bool base_is_known =
        frame_.position == Position::interrupted || rule.base == rsp || rule.base == rbp || rule.base == rbx;
    if (!base_is_known) return false;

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
bool Walk::guess(const Site& /*site*/) {
    // The runtime's stubs have no frame, but a dispatch stub pushes up to two registers, and a thunk two indexes.
    constexpr size_t most_words_pushed_by_a_stub = 3;
    const auto try_return_through = [&](Address slot) {
        const auto word = word_at(slot);
        if (!word || !code_.is_return_address(*word)) return false;
        return_to(*word, slot + sizeof(Address));
        return true;
    };

    const size_t words = frame_.position == Position::interrupted ? most_words_pushed_by_a_stub + 1 : 0;
    const Address frame_pointer = frame_.registers[rbp];
    for (size_t word = 0; word < words; ++word) {
        const Address slot = frame_.registers[rsp] + word * sizeof(Address);
        if (slot == frame_pointer) break;
        if (try_return_through(slot)) return true;
    }
    const auto saved_frame_pointer = word_at(frame_pointer);
    if (!saved_frame_pointer || frame_pointer < frame_.registers[rsp]) return false;
    if (!try_return_through(frame_pointer + sizeof(Address))) return false;
    frame_.registers[rbp] = *saved_frame_pointer;
    return true;
}

}  // namespace clrscope::agent
