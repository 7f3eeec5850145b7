// The agent's own threads, which take none of the program's signals and are not sampled unless they run managed code.
#include "agent/own_threads.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <future>

namespace clrscope::agent {
namespace {

// Three at most, and those of the run before while they exit.
std::array<std::atomic<Pid>, 16> own_thread_ids;

void replace_own_thread_id(Pid from, Pid to) {
    for (auto& slot : own_thread_ids) {
        if (Pid expected = from; slot.compare_exchange_strong(expected, to)) return;
    }
}

}  // namespace

std::thread start_own_thread(const char* name, std::function<void()> body) {
    const auto known = std::make_shared<std::promise<void>>();
    const std::future<void> is_known = known->get_future();
    std::thread thread = start_quiet_thread(name, [known, body = std::move(body)]() mutable {
        replace_own_thread_id(0, current_thread_id());
        known->set_value();
        try {
            std::exchange(body, nullptr)();
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a body reports what it can by itself
        }
        replace_own_thread_id(current_thread_id(), 0);
    });
    is_known.wait();
    return thread;
}

bool is_own_thread(Pid thread) {
    return std::ranges::any_of(own_thread_ids, [&](const std::atomic<Pid>& own) { return own == thread; });
}

}  // namespace clrscope::agent
