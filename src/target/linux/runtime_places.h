// Where a process's environment puts its runtime's sockets and temporary files. The paths are the process's own.
#pragma once

#include <string>
#include <vector>

#include "base/linux/process_root.h"

namespace clrscope::target {

std::string temporary_folder_of(Pid pid, const ProcessRoot& root);
// A relative one is taken from the process's current folder.
std::string absolute_in(Pid pid, const ProcessRoot& root, const std::string& path);
// Those in which a file may be put for a moment, the best first.
std::vector<std::string> scratch_folders_of(Pid pid, const ProcessRoot& root);

}  // namespace clrscope::target
