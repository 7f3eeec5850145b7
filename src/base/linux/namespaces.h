// Makes a few system calls in another process's namespace.
#pragma once

#include <functional>
#include <string>

#include "base/file.h"
#include "base/process.h"

namespace clrscope {

// `kind` is as in /proc/PID/ns: "net" or "mnt".
Descriptor namespace_of(Pid pid, const std::string& kind);

// Runs `work` on a thread that has entered it, which takes CAP_SYS_ADMIN. False if it could not.
bool run_in_namespace(const Descriptor& space, const std::function<void()>& work);

// Runs `work` where the process's abstract sockets are, if that can be done.
void run_in_network_of(Pid pid, const std::function<void()>& work);

}  // namespace clrscope
