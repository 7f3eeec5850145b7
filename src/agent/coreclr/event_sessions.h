// Where it is unsafe to ask the runtime for its events.
#pragma once

namespace clrscope::agent {

bool event_session_can_crash(int major_version);

}  // namespace clrscope::agent
