// Reaches a runtime's diagnostics server on Linux, through the process's root and as its user.
#include "target/runtime_sockets.h"

#include <fcntl.h>
#include <unistd.h>

#include <set>
#include <sstream>

#include "base/linux/namespaces.h"
#include "base/linux/proc.h"
#include "target/linux/janitor.h"
#include "target/linux/runtime_places.h"

namespace clrscope::target {
namespace {

// The runtime tries at least twice a second.
constexpr std::chrono::seconds longest_wait_for_call{3};

Descriptor connect_in(Pid pid, const ProcessRoot& root, const std::string& path) {
    const ActingAs user(root.account());
    const Descriptor folder = user ? root.find(path.substr(0, path.rfind('/') + 1)) : Descriptor();
    // The runtime makes no link, and one could lead to any service's socket.
    const std::string name = path.substr(path.rfind('/') + 1);
    const Descriptor place(openat(folder.get(), name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
    Descriptor socket = S_ISSOCK(status_at(place).st_mode) ? connect_to(path_to(place)) : Descriptor();
    // Anyone can make a socket of that name in a shared folder.
    return socket && peer_of(socket).pid == pid ? std::move(socket) : Descriptor();
}

// The path to which the process has bound one, for when its environment or its clock is not what /proc shows.
std::optional<std::string> bound_diagnostics_path(Pid pid) {
    std::set<std::string> held;
    for (const int number : descriptors_of(pid)) held.insert(link_of(pid, "fd/" + std::to_string(number)));
    for (const std::string& line : split(read_file(proc_path(pid, "net/unix")).value_or(""), '\n')) {
        if (line.find("dotnet-diagnostic-") == std::string::npos) continue;
        std::istringstream columns(line);
        std::string inode, path;
        for (int column = 0; column < 7; ++column) columns >> inode;
        std::getline(columns.ignore(), path);
        if (held.contains("socket:[" + inode + "]")) return path;
    }
    return std::nullopt;
}

struct PortPlace {
    Descriptor folder;
    std::string name;

    std::string path() const { return path_to(folder) + "/" + name; }
    Descriptor file() const { return Descriptor(openat(folder.get(), name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC)); }
};

std::optional<PortPlace> free_place_of(Pid pid, const ProcessRoot& root, const DiagnosticPort& port) {
    const std::string path = absolute_in(pid, root, port.address);
    const std::string folder = path.substr(0, path.rfind('/') + 1);
    const ActingAs user(root.account());
    PortPlace place{user ? root.find(folder) : Descriptor(), path.substr(folder.size())};
    if (!place.folder || place.name.empty() || place.file()) return std::nullopt;
    const auto is_writable = [&] { return faccessat(place.folder.get(), ".", W_OK, AT_EACCESS) == 0; };
    if (is_writable()) return place;
    // A sidecar can have the volume for writing which the program has only for reading.
    Descriptor ours = ProcessRoot("/").find(folder);
    if (!is_same_file(ours, place.folder)) return std::nullopt;
    place.folder = std::move(ours);
    return is_writable() ? std::optional(std::move(place)) : std::nullopt;
}

}  // namespace

Descriptor connect_to_diagnostics(Pid pid) {
    const ProcessRoot root(pid);
    if (!root) return {};
    const std::string usual = temporary_folder_of(pid, root) + "/dotnet-diagnostic-" + std::to_string(own_id_of(pid)) +
                              "-" + std::to_string(start_ticks_of(pid)) + "-socket";
    if (Descriptor socket = connect_in(pid, root, usual)) return socket;
    const auto bound = bound_diagnostics_path(pid);
    return bound ? connect_in(pid, root, absolute_in(pid, root, *bound)) : Descriptor();
}

bool has_diagnostics_socket(Pid pid) { return static_cast<bool>(connect_to_diagnostics(pid)); }

bool is_port_free(Pid pid, const DiagnosticPort& port) {
    return free_place_of(pid, ProcessRoot(pid), port).has_value();
}

Descriptor take_call_at(Pid pid, const DiagnosticPort& port) {
    const ProcessRoot root(pid);
    const auto place = free_place_of(pid, root, port);
    if (!place) return {};
    Listener listener;
    if (const ActingAs user(root.account()); user) listener = listen_at(place->path());
    if (!listener) return {};
    const Descriptor made = place->file();
    const Janitor removes([&] {
        const ActingAs user(root.account());
        if (is_same_file(place->file(), made)) unlinkat(place->folder.get(), place->name.c_str(), 0);
    });
    // Other processes can have the same port. They call again, so they are kept waiting until the end.
    std::vector<Descriptor> others;
    constexpr size_t most_others = 256;
    for (const Deadline end = after(longest_wait_for_call); others.size() < most_others;) {
        if (!wait_to_receive(listener.called, end)) break;
        Descriptor call = accept_from(listener);
        if (call && peer_of(call).pid == pid) return take_advertisement(call, end) ? std::move(call) : Descriptor();
        others.push_back(std::move(call));
    }
    return {};
}

Listener listen_for(Pid pid, const std::string& name) {
    const auto account = Account::of(pid);
    Listener listener;
    run_in_network_of(pid, [&] {
        const ActingAs user(account.value_or(Account::own()));
        listener = listen_at(name);
    });
    return listener;
}

}  // namespace clrscope::target
