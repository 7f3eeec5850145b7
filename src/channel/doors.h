// The sockets at which a resident agent waits for tools.
#pragma once

#include <vector>

#include "base/local_socket.h"

namespace clrscope::channel {

class Doors {
public:
    // Opens those that it can.
    Doors();

    bool is_open() const { return !listeners_.empty(); }
    // Waits for anyone, trusted or not. Gives nothing once the program has closed them all.
    Descriptor next_caller();

private:
    std::vector<Listener> listeners_;
    Descriptor landmark_;
};

}  // namespace clrscope::channel
