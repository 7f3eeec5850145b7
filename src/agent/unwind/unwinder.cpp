// Walks a copied stack from the interrupted instruction to the thread's entry.
#include "agent/unwind/unwinder.h"

#include <utility>

#include "agent/unwind/system.h"
#include "agent/unwind/walk.h"

namespace clrscope::agent {

Unwound Walk::run(std::vector<Id>& frames, std::vector<Address>* stack_pointers) {
    Site callee;
    while (frames.size() < most_frames) {
        const Site site = code_.site_at(frame_.registers[instruction_register], frame_.position);
        // A method calls its own finally block. To the programmer that is one frame.
        if (!callee.is_handler || callee.method != site.method) {
            for (Id frame = site.frame + site.inlined; frame != site.frame; --frame) frames.push_back(frame);
            frames.push_back(site.frame);
        }
        if (stack_pointers) stack_pointers->resize(frames.size(), frame_.registers[stack_register]);
        callee = site;
        if (site.rule.kind == Rule::Kind::outermost) return Unwound::to_entry;
        if (step(site)) continue;
        return left_the_copy_ && snapshot_.is_partial ? Unwound::to_limit : Unwound::to_dead_end;
    }
    return Unwound::to_limit;
}

bool Walk::step(const Site& site) {
    const Rule& rule = site.rule;
    const Frame callee = frame_;
    left_the_copy_ = false;
    const bool has_followed = rule.kind == Rule::Kind::signal_frame ? leave_signal_frame(rule)
                                                                    : rule.kind != Rule::Kind::absent && follow(rule);
    if (!has_followed) return !(left_the_copy_ && snapshot_.is_partial) && guess(site);
    if (frame_.position == Position::interrupted || code_.is_return_address(frame_.registers[instruction_register]))
        return true;

    // Tables of hand-written assembly can be wrong. But no call comes before a faulting instruction either, which the
    // runtime puts in the place of a return address, so the table stands if nothing better is found.
    const Frame by_table = std::exchange(frame_, callee);
    if (!guess(site)) frame_ = by_table;
    return true;
}

bool Walk::leave_signal_frame(const Rule& rule) {
    const auto interrupted = interrupted_registers(snapshot_, frame_.registers, rule);
    left_the_copy_ = !interrupted;
    if (!interrupted || (*interrupted)[stack_register] == frame_.registers[stack_register]) return false;
    frame_ = {*interrupted};
    return true;
}

Unwound unwind(const Snapshot& snapshot, CodeMap& code, std::vector<Id>& frames, std::vector<Address>* stack_pointers) {
    frames.clear();
    if (stack_pointers) stack_pointers->clear();
    return Walk(snapshot, code).run(frames, stack_pointers);
}

}  // namespace clrscope::agent
