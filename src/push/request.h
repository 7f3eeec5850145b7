// A period as the body of Pyroscope's push.v1.PusherService/Push.
#pragma once

#include <string>

#include "profile/profile.h"
#include "push/settings.h"

namespace clrscope::push {

// It has a series for each program and profile type, and is within a default server's limits.
Expected<std::string> request_for(profile::Profile period, const Naming& naming);

}  // namespace clrscope::push
