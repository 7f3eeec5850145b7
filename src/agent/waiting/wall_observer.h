// Records where each thread spends real time, running or blocked.
#pragma once

#include <memory>

#include "agent/observer.h"

namespace clrscope::agent {

Expected<std::unique_ptr<Observer>> make_wall_observer(const ObserverParts& parts);

}  // namespace clrscope::agent
