// Posts the spool's requests in order, on a thread of its own, and tries again with growing pauses.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <random>
#include <thread>

#include "push/http.h"
#include "push/outcome.h"
#include "push/settings.h"
#include "push/spool.h"

namespace clrscope::push {

class Courier {
public:
    using Clock = std::chrono::steady_clock;

    struct Limits {
        uint64_t unsent_bytes = uint64_t{128} << 20;  // past this the oldest go, but never the newest
        std::chrono::milliseconds first_pause{500};
        std::chrono::milliseconds longest_pause = std::chrono::minutes(1);
    };

    Courier(std::unique_ptr<HttpClient> client, Server server, OnNews on_news, Limits limits);

    void add(const Spool::Path& request);
    // Cuts a pause short, unless the server asked for it, and stops when nothing is left to try or at the deadline.
    Outcome finish(Clock::time_point deadline);

private:
    struct Parcel {
        Spool::Path file;
        uint64_t space = 0;
        int errors = 0;  // that the server answered it with
    };
    using Parcels = std::list<Parcel>;

    void deliver(const std::stop_token& stop);
    void settle(const Reply& reply);
    void pause_after(const Reply& reply);
    void remove_first(Parcels& from);

    const std::unique_ptr<HttpClient> client_;
    const Server server_;
    const OnNews on_news_;
    const Limits limits_;

    std::mutex mutex_;
    std::condition_variable_any changed_;
    Parcels queued_;
    Parcels posting_;  // one at most
    Parcels held_;     // misdirected, until a later one is accepted
    uint64_t space_ = 0;
    Outcome outcome_;
    std::chrono::milliseconds pause_{};
    Clock::time_point pause_end_;
    Clock::time_point asked_pause_end_;
    std::minstd_rand random_{std::random_device()()};
    std::optional<int> told_status_;  // of the trouble that the user last heard of
    bool has_told_of_cap_ = false;
    std::jthread thread_;
};

}  // namespace clrscope::push
