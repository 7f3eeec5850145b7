// The sockets at which a resident agent waits for tools.
#include "channel/doors.h"

#include <cerrno>
#include <thread>

#include "channel/rendezvous.h"

namespace clrscope::channel {

Doors::Doors() {
    // It is served first, as other users can crowd the one with a name.
    listeners_.push_back(listen_unnamed(landmark_));
    listeners_.push_back(listen_at(resident_socket_name(0)));
    std::erase_if(listeners_, [](const Listener& listener) { return !listener; });
}

Descriptor Doors::next_caller() {
    while (is_open()) {
        std::vector<int> watched;
        watched.reserve(listeners_.size());
        for (const Listener& listener : listeners_) watched.push_back(listener.called.get());
        wait_for_any(watched, Deadline::max());
        for (Listener& door : listeners_) {
            if (!wait_to_receive(door.called, {})) continue;
            if (Descriptor connection = accept_from(door)) return connection;
            if (errno == EBADF || errno == ENOTSOCK || errno == EINVAL) {
                door.called.abandon();  // the program closed it, and the number is no longer ours
            } else {
                std::this_thread::sleep_for(std::chrono::milliseconds(100));  // out of descriptors, for now
            }
        }
        std::erase_if(listeners_, [](const Listener& listener) { return !listener; });
    }
    landmark_.abandon();
    return {};
}

}  // namespace clrscope::channel
