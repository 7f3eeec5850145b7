// How the tool finds the agent on Linux. Every version must agree on this.
#include "channel/rendezvous.h"

#include <sys/stat.h>

#include "base/linux/proc.h"

namespace clrscope::channel {

// Containers that share a network can each have a process 1, so the name holds the namespace of process ids too.
std::string resident_socket_name(Pid pid) {
    struct stat space{};
    stat(proc_path(pid, "ns/pid").c_str(), &space);
    return "@clrscope-agent-" + std::to_string(space.st_ino) + "-" + std::to_string(own_id_of(pid));
}

}  // namespace clrscope::channel
