// How the tool finds the agent on Windows. Every version must agree on this.
#include "channel/rendezvous.h"

namespace clrscope::channel {

std::string resident_socket_name(Pid pid) {
    return "@clrscope-agent-" + std::to_string(pid == 0 ? current_process_id() : pid);
}

Listener listen_unnamed(Descriptor& /*landmark*/) { return {}; }

Descriptor connect_to_resident(Pid pid) {
    Descriptor pipe = connect_to(resident_socket_name(pid));
    return pipe && peer_of(pipe).pid == pid ? std::move(pipe) : Descriptor();
}

}  // namespace clrscope::channel
