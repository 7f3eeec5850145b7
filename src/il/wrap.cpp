// Surrounds a whole body with probes, so that its entry and every exit are seen.
#include "clrscope/il/wrap.h"

#include "clrscope/il/op.h"
#include "il/problem.h"

namespace clrscope::il {

Outcome<> wrap(Body& body, const Probes& probes, std::optional<Local> result) {
    for (const Line& line : body) {
        if (line.op != Op::jmp && !line.has_prefix(Op::tail)) continue;
        // As a plain call it could overflow a stack that the program counts on staying flat.
        return problem_at(line, "gives up the method's frame, so it cannot be in a try block",
                          HResult::not_implemented);
    }

    const Label done = body.new_label();
    Code exit{op::leave_s(done)};
    if (result) exit.insert(exit.begin(), op::store(*result));
    for (const auto at : body.positions_of(Op::ret)) body.replace(at, exit);

    const Label guarded = body.label_at(body.begin());
    const Label handler = body.label_at(body.end());
    body.prepend(probes.enter);
    body.append(probes.fault);
    body.append({op::endfinally(), done});
    body.append(probes.leave);
    if (result) body.append({op::load(*result)});
    body.append({op::ret()});
    body.regions.push_back({RegionKind::fault, guarded, handler, handler, done});
    return ok;
}

}  // namespace clrscope::il
