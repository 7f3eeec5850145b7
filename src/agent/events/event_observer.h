// Records what the runtime tells of: allocations, exceptions, waits for locks, collections and compilations.
#pragma once

#include <memory>

#include "agent/observer.h"

namespace clrscope::agent {

std::unique_ptr<Observer> make_event_observer(const ObserverParts& parts);

}  // namespace clrscope::agent
