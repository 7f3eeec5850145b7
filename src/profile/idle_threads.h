// Tells the threads of a runtime or a framework that wait for work from those that wait in the middle of it.
#pragma once

#include "profile/profile.h"

namespace clrscope::profile {

// Drops the samples of their blocked time, and adds that to `hidden_idle_ns`.
void hide_idle_time(Profile& profile);

}  // namespace clrscope::profile
