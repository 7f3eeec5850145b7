// Starts a command so that every .NET process under it loads a profiler and connects back.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/failure.h"
#include "base/local_socket.h"
#include "channel/settings.h"
#include "clrscope/guid.h"
#include "target/agent_files.h"
#include "target/discovery.h"
#include "target/signals.h"

namespace clrscope::target {

struct LaunchPlan {
    std::optional<Guid> class_id;  // none if the command is known not to be CoreCLR
    Variables variables;           // that make a runtime load the profiler
    const char* channel_variable;  // gets the name of the listener
    Invocation invocation;
};

// The plan that loads the agent.
Expected<LaunchPlan> recording_plan(const Invocation& invocation, const channel::Settings& settings,
                                    const std::vector<std::string>& command);

// The command keeps the tool's standard streams and process group.
class Launch {
public:
    static Expected<Launch> start(const std::vector<std::string>& command, const LaunchPlan& plan,
                                  const Signals& signals);

    Pid pid() const { return pid_; }
    const Descriptor& listener() const { return listener_; }
    // The connection of the next process that is waiting, if any.
    Descriptor accept_process() const;
    // Processes that start later find no tool.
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
