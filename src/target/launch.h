// Starts a command so that every .NET process under it loads the agent and connects back.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/failure.h"
#include "base/local_socket.h"
#include "target/signals.h"

namespace clrscope::target {

// The command keeps the tool's standard streams and process group.
class Launch {
public:
    static Expected<Launch> start(const std::vector<std::string>& command, const Signals& signals);

    Pid pid() const { return pid_; }
    const Descriptor& listener() const { return listener_; }
    // The connection of the next agent that is waiting, if any.
    Descriptor accept_agent() const;
    // Processes that start later run without the agent.
    void stop_listening() { listener_ = Descriptor(); }

    void pass_on(Interrupt interrupt) const;
    // As a shell gives it. Nothing while the command runs.
    std::optional<int> exit_code();
    int wait_for_exit(Signals& signals);

private:
    Descriptor listener_;
    Pid pid_ = 0;
    std::optional<int> exit_code_;
};

}  // namespace clrscope::target
