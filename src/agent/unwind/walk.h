// One walk up a copied stack. `follow` and `guess` are the processor's own.
#pragma once

#include "agent/unwind/unwinder.h"

namespace clrscope::agent {

class Walk {
public:
    Walk(const Snapshot& snapshot, CodeMap& code) : snapshot_(snapshot), code_(code), frame_{snapshot.registers} {}

    Unwound run(std::vector<Id>& frames, std::vector<Address>* stack_pointers);

private:
    struct Frame {
        Registers registers;
        Position position = Position::interrupted;
        bool knows_stack_pointer = true;  // or only the least that it can be
    };

    // Each moves to the caller's frame, if it can.
    bool step(const Site& site);
    bool leave_signal_frame(const Rule& rule);
    bool follow(const Rule& rule);
    bool guess(const Site& site);
    // Without the frame pointer: looks for the frame's record, from that address upwards.
    bool search_for_record(Address from);
    bool return_through_record(Address record);

    std::optional<Address> word_at(Address address) {
        const auto word = snapshot_.word_at(address);
        if (!word && address >= snapshot_.registers[stack_register]) left_the_copy_ = true;
        return word;
    }

    // In an epilog, tables go on naming a slot that has been popped. The register then holds the value already.
    void restore(Register which, Address slot) {
        if (slot >= frame_.registers[stack_register]) frame_.registers[which] = word_at(slot).value_or(0);
    }

    void return_to(Address address, Address stack_pointer) {
        frame_.registers[instruction_register] = address;
        frame_.registers[stack_register] = stack_pointer;
        frame_.position = Position::returned_to;
    }

    const Snapshot& snapshot_;
    CodeMap& code_;
    Frame frame_;
    bool left_the_copy_ = false;
    bool is_trial_ = false;
};

}  // namespace clrscope::agent
