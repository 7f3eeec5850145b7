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
#include "target/child.h"
#include "target/discovery.h"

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

    Pid pid() const { return child_.pid(); }
    // With that of Signals, they have input when a process is waiting or the command has ended.
    std::vector<int> descriptors() const { return {listener_.called.get(), child_.ended().get()}; }
    // The connection of the next process that is waiting, if any.
    Descriptor accept_process() const;
    // Processes that start later find no tool.
    void stop_listening() { listener_ = {}; }

    void pass_on(Interrupt interrupt) const { child_.pass_on(interrupt); }
    // As a shell gives it. Nothing while the command runs.
    std::optional<int> exit_code() { return child_.exit_code(); }
    int wait_for_exit(Signals& signals);

private:
    Listener listener_;
    Child child_;
};

}  // namespace clrscope::target
