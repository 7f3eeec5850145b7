// How the tool finds the agent on Linux. Every version must agree on this.
#include "channel/rendezvous.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/duration.h"
#include "base/linux/namespaces.h"
#include "base/linux/proc.h"
#include "base/linux/process_root.h"

namespace clrscope::channel {
namespace {

constexpr std::string_view unnamed_socket_mark = "/.clrscope-socket-";

Descriptor if_made_by(Pid pid, Descriptor socket) {
    return socket && peer_of(socket).pid == pid ? std::move(socket) : Descriptor();
}

// The agent knows its own user in any user namespace, but the host's root may be a stranger there.
Descriptor connect_as(const Account& account, const std::string& name) {
    const ActingAs user(account);
    return connect_to(name);
}

Descriptor connect_by_name(Pid pid, const Account& account) {
    const std::string name = resident_socket_name(pid);
    Descriptor socket;
    run_in_network_of(pid, [&] { socket = connect_as(account, name); });
    return if_made_by(pid, std::move(socket));
}

Descriptor connect_by_landmark(Pid pid, const Account& account) {
    for (const int number : descriptors_of(pid)) {
        const std::string entry = "fd/" + std::to_string(number);
        if (link_of(pid, entry).find(unnamed_socket_mark) == std::string::npos) continue;
        const Descriptor place(open(proc_path(pid, entry).c_str(), O_PATH | O_CLOEXEC));
        const struct stat status = status_at(place);
        if (!S_ISSOCK(status.st_mode) || status.st_uid != account.user || status.st_nlink != 0) continue;
        if (Descriptor socket = if_made_by(pid, connect_as(account, path_to(place)))) return socket;
    }
    return {};
}

}  // namespace

// Containers that share a network can each have a process 1, so the name holds the namespace of process ids too.
std::string resident_socket_name(Pid pid) {
    struct stat space{};
    // A process that hides its namespaces may well be in this one's.
    if (stat(proc_path(pid, "ns/pid").c_str(), &space) != 0) stat(proc_path(0, "ns/pid").c_str(), &space);
    return "@clrscope-agent-" + std::to_string(space.st_ino) + "-" + std::to_string(own_id_of(pid));
}

// A socket's file still leads to it when it has been removed, from any network namespace.
Listener listen_unnamed(Descriptor& landmark) {
    for (const std::string& path : {environment_variable("TMPDIR"), std::string("/tmp"), std::string("/dev/shm")}) {
        const Descriptor folder(open(path.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
        if (!folder) continue;
        const std::string name = path_to(folder) + std::string(unnamed_socket_mark) + std::to_string(monotonic_ns());
        Listener listener = listen_at(name);
        if (!listener) continue;
        landmark = Descriptor(open(name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
        unlink(name.c_str());
        if (landmark) return listener;
    }
    return {};
}

Descriptor connect_to_resident(Pid pid) {
    const auto account = Account::of(pid);
    if (!account) return {};
    // The name is quicker. But in a user namespace it may not tell the agent who is calling.
    Descriptor socket = shares_namespace(pid, "user") ? connect_by_name(pid, *account) : Descriptor();
    if (!socket) socket = connect_by_landmark(pid, *account);
    return socket ? std::move(socket) : connect_by_name(pid, *account);
}

}  // namespace clrscope::channel
