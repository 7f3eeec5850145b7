// A session of EventPipe, whose events arrive in Profiler::event_pipe_event_delivered.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "clrscope/runtime.h"

namespace clrscope {

namespace detail {
struct SessionState;
}

// Runs until it is stopped or destroyed, or detach() is called. Starting and stopping work from any thread or callback.
// Both wait, except in a hook, a collection or an event's delivery: there they finish later, and log a failure.
class EventPipeSession {
public:
    // Is not running.
    EventPipeSession() = default;
    EventPipeSession(EventPipeSession&&) noexcept = default;
    EventPipeSession& operator=(EventPipeSession other) noexcept {
        std::swap(state_, other.state_);
        return *this;
    }
    ~EventPipeSession();

    static Result<EventPipeSession> start(const Runtime& runtime, std::vector<ProviderConfig> providers);

    // Has effect only on a provider that does not exist yet.
    Status add_provider(const ProviderConfig& provider) const;

    // After HResult::ok no more events come. HResult::ok_false means that it is still stopping.
    Status stop() const;

private:
    std::shared_ptr<detail::SessionState> state_;
};

}  // namespace clrscope
