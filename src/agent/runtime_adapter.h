// What a recording needs from the runtime that the agent is a guest of.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "agent/definitions.h"
#include "agent/events/event_source.h"
#include "agent/stack_editor.h"
#include "agent/unwind/code_source.h"
#include "agent/unwind/own_memory.h"
#include "base/process.h"
#include "channel/settings.h"

namespace clrscope::agent {

class EventBuffer;
class Selection;
class TypeSource;

class RuntimeAdapter {
public:
    virtual ~RuntimeAdapter() = default;

    // Fills in the runtime's name, version and GC mode.
    virtual void describe(recording::ProcessRecord& process) const = 0;
    // What the user should know about how this runtime is recorded, or nothing.
    virtual std::string notice() const = 0;

    // Comes before a run, and before its delay. Unless the tool has `attached`, the program has not started yet.
    virtual Expected<> prepare_for(const channel::Settings& /*settings*/, bool /*attached*/) { return {}; }

    // The runtime's events flow for as long as the result lives, and cost the program nothing afterwards.
    virtual Expected<std::unique_ptr<CodeSource>> open_managed_code(Definitions& definitions,
                                                                    const OwnMemory& memory) = 0;

    // Collections and compilations come unasked. It comes after open_managed_code.
    virtual Expected<std::unique_ptr<EventSource>> open_events(EventBuffer& buffer, recording::Events wanted) = 0;

    // For --async. It comes after open_managed_code and before start_rewriting.
    virtual Expected<std::unique_ptr<StackEditor>> open_async_stacks(Definitions& /*definitions*/,
                                                                     const OwnMemory& /*memory*/) {
        return fail("this runtime's awaits cannot be followed", "--async needs .NET 8 or later.");
    }

    // Hands the managed API its functions, and puts probes in what `selection` wants, if there is one. That can take
    // seconds, so it asks now and then whether the run should end.
    virtual Expected<> start_rewriting(std::shared_ptr<Selection> selection,
                                       const std::function<bool()>& should_end) = 0;
    // Ends all of the runtime's events. A program that is exiting has no use for its former code.
    virtual void stop_rewriting(bool restores_code) = 0;

    // For a watch. It serves between start_rewriting and stop_rewriting.
    virtual TypeSource& type_source() = 0;

    // The system keeps only the first 15 bytes of a name.
    virtual std::string full_thread_name(Pid thread, std::string_view system_name) = 0;
};

}  // namespace clrscope::agent
