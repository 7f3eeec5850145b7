// Enters a namespace on a thread that ends there, so that the rest of this process never has to find its way back.
#include "base/linux/namespaces.h"

#include <fcntl.h>
#include <sched.h>

#include <future>

#include "base/linux/proc.h"

namespace clrscope {

Descriptor namespace_of(Pid pid, const std::string& kind) {
    return Descriptor(::open(proc_path(pid, "ns/" + kind).c_str(), O_RDONLY | O_CLOEXEC));
}

bool run_in_namespace(const Descriptor& space, const std::function<void()>& work) {
    const auto enter_and_work = [&] {
        // Threads share their root and current folder, which another mount namespace replaces.
        const bool has_entered = unshare(CLONE_FS) == 0 && setns(space.get(), 0) == 0;
        if (has_entered) work();
        return has_entered;
    };
    return space && std::async(std::launch::async, enter_and_work).get();
}

void run_in_network_of(Pid pid, const std::function<void()>& work) {
    const Descriptor space = namespace_of(pid, "net");
    if (!space || shares_namespace(pid, "net")) return work();
    run_in_namespace(space, work);
}

}  // namespace clrscope
