// The layouts of the runtime's own events, which their metadata leaves out.
#pragma once

#include "clrscope/event_reading.h"

namespace clrscope::clr {

// Fills in the name and the fields, if the id and the version are known.
void describe_runtime_event(EventMetadata& event);

}  // namespace clrscope::clr
