// The registers that Windows saves on a thread's stack before it dispatches an exception or an APC there.
#include "agent/unwind/system.h"

namespace clrscope::agent {

// The frame address is just past rip. Then come cs, the flags and rsp.
std::optional<Registers> interrupted_registers(const Snapshot& snapshot, const Registers& frame, const Rule& rule) {
    const Address frame_address = frame[rule.base] + rule.offset;
    Registers interrupted = frame;
    const auto load = [&](Register which, int32_t offset) {
        const auto word = snapshot.word_at(frame_address + offset);
        interrupted[which] = word.value_or(0);
        return word.has_value();
    };
    if (!load(rip, -8) || !load(rsp, 16)) return std::nullopt;
    if (rule.saved_rbp != 0) load(rbp, Rule::offset_of_slot(rule.saved_rbp));
    if (rule.saved_rbx != 0) load(rbx, Rule::offset_of_slot(rule.saved_rbx));
    return interrupted;
}

}  // namespace clrscope::agent
