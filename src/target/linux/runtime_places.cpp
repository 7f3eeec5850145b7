// Where a process's environment puts its runtime's sockets and temporary files.
#include "target/linux/runtime_places.h"

#include <algorithm>

#include "base/linux/proc.h"
#include "target/diagnostics.h"

namespace clrscope::target {

std::string absolute_in(Pid pid, const ProcessRoot& root, const std::string& path) {
    return path.starts_with('/') ? path : root.path_inside(link_of(pid, "cwd")) + "/" + path;
}

std::string temporary_folder_of(Pid pid, const ProcessRoot& root) {
    const std::string folder = value_in(environment_of(pid), "TMPDIR");
    return folder.empty() ? "/tmp" : absolute_in(pid, root, folder);
}

std::vector<std::string> scratch_folders_of(Pid pid, const ProcessRoot& root) {
    std::vector<std::string> folders{temporary_folder_of(pid, root)};
    const auto add = [&](const std::string& folder) {
        if (std::ranges::count(folders, folder) == 0) folders.push_back(folder);
    };
    for (const char* const usual : {"/tmp", "/var/tmp", "/dev/shm", "/run"}) add(usual);
    for (const DiagnosticPort& port : diagnostic_ports_in(environment_of(pid))) {
        const std::string path = absolute_in(pid, root, port.address);
        add(path.substr(0, path.rfind('/')));
    }
    return folders;
}

}  // namespace clrscope::target
