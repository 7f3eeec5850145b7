// With any EventPipe session open, .NET 10.0.12 for Windows reads a null code header as it withdraws a dead dynamic
// method's unwind table. That was seen under Wine, without a profiler too, but the fault is in the runtime's own code.
#include "agent/coreclr/event_sessions.h"

namespace clrscope::agent {

bool event_session_can_crash(int major_version) { return major_version >= 10; }

}  // namespace clrscope::agent
