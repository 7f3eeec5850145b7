// What only Linux tells about a process, in /proc. Pid 0 is this process.
#pragma once

#include "base/process.h"

namespace clrscope {

// The entry `name` of the process's folder.
std::string proc_path(Pid pid, std::string_view name);
std::string thread_path(Pid pid, Pid thread, std::string_view name);

// The words of one line of the process's status, such as "Uid".
std::vector<std::string> status_of(Pid pid, std::string_view key);
// Where a link among its entries points, or nothing.
std::string link_of(Pid pid, std::string_view name);
std::vector<int> descriptors_of(Pid pid);
// With this process. `kind` is as in its folder ns: "net". False if that is hidden.
bool shares_namespace(Pid pid, const std::string& kind);
// When it started, in clock ticks since the machine did.
uint64_t start_ticks_of(Pid pid);

}  // namespace clrscope
