// How the tool finds the agent on Windows. Every version must agree on this.
#include "channel/rendezvous.h"

namespace clrscope::channel {

std::string resident_socket_name(Pid pid) {
    return "@clrscope-agent-" + std::to_string(pid == 0 ? current_process_id() : pid);
}

}  // namespace clrscope::channel
