// What only Linux tells about a process, in /proc. Pid 0 is this process.
#pragma once

#include "base/process.h"

namespace clrscope {

// The entry `name` of the process's folder.
std::string proc_path(Pid pid, std::string_view name);

// The words of one line of the process's status, such as "Uid".
std::vector<std::string> status_of(Pid pid, std::string_view key);
// The id by which the process knows itself, which differs in a container.
Pid own_id_of(Pid pid);
// When it started, in clock ticks since the machine did.
uint64_t start_ticks_of(Pid pid);

}  // namespace clrscope
