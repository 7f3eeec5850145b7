// Tells the threads of a runtime or a framework that wait for work from those that wait in the middle of it.
#pragma once

#include "profile/profile.h"

namespace clrscope::profile {

// Their blocked time.
uint64_t idle_time(const Profile& profile);
// Drops the samples of that time, and adds it to `hidden_idle_ns`.
void hide_idle_time(Profile& profile);

}  // namespace clrscope::profile
