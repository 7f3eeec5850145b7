// Starts and stops sessions as errands. Either call makes its thread a managed one, and outside a callback the runtime
// refuses most calls from those.
#include "clrscope/event_pipe_session.h"

#include <atomic>
#include <mutex>

#include "clr/barrier.h"
#include "clr/errands.h"
#include "clr/running_sessions.h"
#include "clrscope/log.h"

namespace clrscope {

struct detail::SessionState {
    explicit SessionState(const Runtime& of) : runtime(of) {}

    const Runtime runtime;
    std::mutex changing;  // only errands take it
    std::atomic<EventPipeSessionId> id{};
    std::atomic<bool> is_over = false;
};

namespace {

using detail::SessionState;

struct KnownSessions {
    std::mutex mutex;
    std::vector<std::weak_ptr<SessionState>> sessions;
};

// Never destroyed, since an errand may still run while the process exits.
KnownSessions& known_sessions() {
    static auto& known = *new KnownSessions;
    return known;
}

Status logged_if_failed(Status status, std::string_view change) {
    if (!status) write_log("an EventPipe session did not " + std::string(change) + ": " + to_string(status.error()));
    return status;
}

Status start_session_here(SessionState& session, std::span<const ProviderConfig> providers) {
    const std::lock_guard lock(session.changing);
    if (session.is_over) return ok;
    const Result<EventPipeSessionId> id = session.runtime.event_pipe_start_session(providers);
    session.id = id.value_or({});
    session.is_over = !id;
    return logged_if_failed(id.status(), "start");
}

Status stop_session_here(SessionState& session) {
    const std::lock_guard lock(session.changing);
    const EventPipeSessionId id = session.id.exchange({});
    const Status status = id == EventPipeSessionId{} ? ok : session.runtime.event_pipe_stop_session(id);
    session.is_over = true;
    return logged_if_failed(status, "stop");
}

}  // namespace

Result<EventPipeSession> EventPipeSession::start(const Runtime& runtime, std::vector<ProviderConfig> providers) {
    EventPipeSession session;
    session.state_ = std::make_shared<SessionState>(runtime);
    {
        KnownSessions& known = known_sessions();
        const std::lock_guard lock(known.mutex);
        std::erase_if(known.sessions, [](const auto& earlier) { return earlier.expired(); });
        known.sessions.push_back(session.state_);
    }
    const Status status = clr::run_errand(
        runtime, "starting an EventPipe session",
        [state = session.state_, configs = std::move(providers)] { return start_session_here(*state, configs); });
    if (!status) return status.error();
    return session;
}

EventPipeSession::~EventPipeSession() {
    try {
        static_cast<void>(stop());
    } catch (...) {
        clr::report_exception("stopping an EventPipe session");
    }
}

Status EventPipeSession::add_provider(const ProviderConfig& provider) const {
    if (!state_) return HResult::invalid_argument;
    return state_->runtime.event_pipe_add_provider_to_session(state_->id, provider);
}

Status EventPipeSession::stop() const {
    // The runtime has ended every session by the time that a static object is destroyed at exit.
    if (!state_ || state_->is_over || clr::is_library_unloading()) return ok;
    return clr::run_errand(state_->runtime, "stopping an EventPipe session",
                           [state = state_] { return stop_session_here(*state); });
}

Status clr::stop_sessions_of(const Runtime& runtime) {
    KnownSessions& known = known_sessions();
    std::unique_lock lock(known.mutex);
    const std::vector<std::weak_ptr<SessionState>> sessions = known.sessions;
    lock.unlock();
    for (const auto& listed : sessions) {
        const std::shared_ptr<SessionState> session = listed.lock();
        if (!session || session->runtime != runtime) continue;
        if (const Status status = stop_session_here(*session); !status) return status;
    }
    return ok;
}

}  // namespace clrscope
