// A command that the tool has started. It keeps the tool's environment, standard streams and process group.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "target/discovery.h"
#include "target/signals.h"

namespace clrscope::target {

class Child {
public:
    static Expected<Child> start(std::vector<std::string> command, const Invocation& invocation,
                                 const Signals& signals);

    Pid pid() const { return pid_; }
    // Has input once the command has ended. There is none where Signals tells of that.
    const Descriptor& ended() const { return process_; }
    void pass_on(Interrupt interrupt) const;
    // As a shell gives it. Nothing while the command runs.
    std::optional<int> exit_code();

private:
    Pid pid_ = 0;
    Descriptor process_;
    std::optional<int> exit_code_;
};

}  // namespace clrscope::target
