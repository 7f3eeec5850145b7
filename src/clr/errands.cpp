// Starts errands, and joins their threads.
#include "clr/errands.h"

#include <atomic>
#include <chrono>
#include <list>
#include <mutex>
#include <thread>

#include "clr/barrier.h"
#include "clr/own_library.h"
#include "clrscope/com/info.h"

namespace clrscope::clr {
namespace {

// An errand may need a lock of the runtime that the thread waiting for it holds.
constexpr std::chrono::seconds errand_patience{5};

constinit std::atomic<bool> is_unloading = false;

class Errands {
public:
    // Only at the end of the process is any left, and an errand must not prevent that.
    ~Errands() {
        is_unloading = true;
        // Kept for good. Windows has ended all other threads by now, and one that was exiting may hold the lock that
        // MinGW takes to detach or join a thread.
        static union Kept {
            ~Kept() {}
            std::list<Errand> errands;
        } left{take([](const Errand&) { return true; })};
        for (Errand& errand : left.errands) errand.hurry_to_end();
    }

    std::shared_future<Status> start(const Runtime& runtime, std::packaged_task<Status(std::stop_token)> task) {
        std::list<Errand> added;
        const std::shared_future<Status> status = task.get_future();
        added.push_back({runtime, status, std::jthread(std::move(task))});

        const std::lock_guard lock(mutex_);
        errands_.splice(errands_.end(), added);
        return status;
    }

    // A thread that the runtime has met cannot exit during a collection, so a callback must not call this.
    void join_finished() {
        for (Errand& errand : take([](const Errand& listed) { return listed.ends_within({}); })) errand.thread.join();
    }

    void finish(const Runtime& runtime) {
        for (Errand& errand : take([&](const Errand& listed) { return listed.runtime == runtime; })) {
            if (errand.hurry_to_end()) {
                errand.thread.join();
            } else {
                keep_own_library_loaded();
                errand.thread.detach();
            }
        }
    }

private:
    struct Errand {
        Runtime runtime;
        std::shared_future<Status> status;
        std::jthread thread;

        bool ends_within(std::chrono::seconds time) const { return status.wait_for(time) == std::future_status::ready; }

        bool hurry_to_end() {
            thread.request_stop();
            return ends_within(errand_patience);
        }
    };

    std::list<Errand> take(FunctionRef<bool(const Errand&)> is_wanted) {
        std::list<Errand> taken;
        const std::lock_guard lock(mutex_);
        for (auto next = errands_.begin(); next != errands_.end();) {
            const auto errand = next++;
            if (is_wanted(*errand)) taken.splice(taken.end(), errands_, errand);
        }
        return taken;
    }

    std::mutex mutex_;
    std::list<Errand> errands_;
};

Errands& errands() {
    static Errands all;
    return all;
}

// Outside callbacks the runtime refuses both of these calls or neither. In a hook, a collection or an event's delivery
// it refuses only the one that could start a collection.
bool is_in_callback_that_must_not_wait(const Runtime& runtime) {
    com::U32 unused = 0;
    return runtime.call(&com::ICorProfilerInfo4::get_rejit_ids, FunctionId{}, 0U, &unused, nullptr) ==
               HResult::unsupported_call_sequence &&
           !failed(runtime.call(&com::ICorProfilerInfo3::get_string_layout2, &unused, &unused));
}

}  // namespace

std::shared_future<Status> start_errand(const Runtime& runtime, const char* name,
                                        std::function<Status(const std::stop_token&)> work) {
    Errands& all = errands();
    auto guarded = [&all, name, work = std::move(work)](const std::stop_token& stop) -> Status {
        try {
            if (!is_unloading) all.join_finished();
            return work(stop);
        } catch (...) {
            return report_exception(name);
        }
    };
    return all.start(runtime, std::packaged_task<Status(std::stop_token)>(std::move(guarded)));
}

Status run_errand(const Runtime& runtime, const char* name, std::function<Status()> work) {
    const std::shared_future<Status> status =
        start_errand(runtime, name, [work = std::move(work)](const std::stop_token&) { return work(); });
    if (is_in_callback_that_must_not_wait(runtime) || status.wait_for(errand_patience) != std::future_status::ready)
        return HResult::ok_false;
    return status.get();
}

void finish_errands_of(const Runtime& runtime) noexcept {
    try {
        if (!is_unloading) errands().finish(runtime);
    } catch (...) {
        report_exception("waiting for the library's threads");
    }
}

bool is_library_unloading() { return is_unloading; }

}  // namespace clrscope::clr
