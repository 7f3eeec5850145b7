// Passes Mono's events of calls to the probes of a trace or a watch.
#pragma once

#include "agent/mono/probed_methods.h"
#include "clrscope/mono/call_context.h"

namespace clrscope::agent {

void enter_method(const ProbedMethod& method, const mono::CallContext& context);
// Each ignores a call that was not entered.
void leave_method(mono::Method method, const mono::CallContext& context);
void leave_by_tail_call(mono::Method method);
void leave_by_exception(mono::Method method, mono::Object exception);

}  // namespace clrscope::agent
