// No runtime for Linux is known to fail under an event session.
#include "agent/coreclr/event_sessions.h"

namespace clrscope::agent {

bool event_session_can_crash(int /*major_version*/) { return false; }

}  // namespace clrscope::agent
