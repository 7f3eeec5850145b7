// Surrounds a whole body with probes, so that its entry and every exit are seen.
#pragma once

#include <optional>

#include "clrscope/il/body.h"
#include "clrscope/il/outcome.h"

namespace clrscope::il {

// Each starts and ends with an empty stack.
struct Probes {
    Code enter{};
    Code leave{};  // before a return
    Code fault{};  // when an exception leaves the method, after the method's own handlers
};

// Makes `enter; try { body } fault { fault }; leave; return result`. `result` is a local of the return type, unless
// that is void. Fails with HResult::not_implemented, and changes nothing, if the body has `tail.` or `jmp`.
Outcome<> wrap(Body& body, const Probes& probes, std::optional<Local> result);

}  // namespace clrscope::il
