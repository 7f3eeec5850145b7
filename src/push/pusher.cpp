// Turns periods into requests on one thread, so that a server that hangs holds up only the courier's.
#include "push/pusher.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <new>
#include <optional>
#include <thread>
#include <utility>

#include "base/path.h"
#include "profile/from_recording.h"
#include "push/courier.h"
#include "push/request.h"

namespace clrscope::push {
namespace {

// A machine too busy to keep up must not fill its disk with copies.
constexpr size_t most_unconverted_periods = 64;

std::vector<std::string> request_headers(const Server& server) {
    std::vector<std::string> headers{"Content-Type: application/proto", "Connect-Protocol-Version: 1",
                                     "User-Agent: clrscope/" CLRSCOPE_VERSION};
    if (const std::string& value = server.credentials.authorization; !value.empty())
        headers.push_back("Authorization: " + value);
    if (!server.tenant.empty()) headers.push_back("X-Scope-OrgID: " + server.tenant);
    return headers;
}

Expected<std::string> request_from(const Spool::Path& recording, const Naming& naming,
                                   symbols::SymbolFiles& symbols) try {
    profile::Profile period;
    return profile::add_recording(period, path_text(recording), {}, &symbols).and_then([&] {
        return request_for(std::move(period), naming);
    });
} catch (const std::bad_alloc&) {
    return fail("out of memory", "Give a shorter --every.");
}

class SpoolingPusher : public Pusher {
public:
    SpoolingPusher(Settings settings, Spool spool, std::unique_ptr<HttpClient> client, OnNews on_news)
        : settings_(std::move(settings)),
          spool_(std::move(spool)),
          client_(std::move(client)),
          on_news_(std::move(on_news)) {}

    ~SpoolingPusher() override {
        converter_ = {};
        courier_.reset();
        spool_.remove_if_empty();
    }

    void begin() override {
        if (courier_) return;
        courier_.emplace(std::move(client_), settings_.server, on_news_, Courier::Limits{});
        for (const Spool::Path& left : spool_.files(Spool::Stage::request)) courier_->add(left);
        for (const Spool::Path& left : spool_.files(Spool::Stage::recording)) recordings_.push_back(left);
        converter_ = std::jthread([this](const std::stop_token& stop) { convert(stop); });
    }

    void push(const std::string& recording) override {
        begin();
        const std::scoped_lock lock(mutex_);
        const auto copy = recordings_.size() < most_unconverted_periods
                              ? spool_.add_recording(recording)
                              : fail("periods come faster than they can be converted", "Give a longer --every.");
        if (!copy) return lose(copy.error());
        recordings_.push_back(*copy);
        changed_.notify_all();
    }

    Outcome finish(std::chrono::milliseconds patience) override {
        const auto deadline = Courier::Clock::now() + patience;
        begin();
        std::unique_lock lock(mutex_);
        changed_.wait_until(lock, deadline, [&] { return recordings_.empty(); });
        lock.unlock();
        converter_ = {};
        Outcome outcome = courier_->finish(deadline);
        outcome.waiting += recordings_.size();
        outcome.lost += lost_;
        return outcome;
    }

private:
    void convert(const std::stop_token& stop) {
        symbols::SymbolFiles symbols;
        std::unique_lock lock(mutex_);
        while (changed_.wait(lock, stop, [&] { return !recordings_.empty(); }) && !stop.stop_requested()) {
            const Spool::Path recording = recordings_.front();
            lock.unlock();
            const auto added =
                request_from(recording, settings_.naming, symbols)
                    .and_then([&](const std::string& body) { return spool_.add_request(recording, body); })
                    .map([&](const Spool::Path& request) { courier_->add(request); });
            Spool::discard(recording);
            lock.lock();
            if (!added) lose(added.error());
            is_losing_ = !added;
            recordings_.pop_front();
            changed_.notify_all();
        }
    }

    void lose(const Failure& reason) {
        ++lost_;
        if (!std::exchange(is_losing_, true)) on_news_({"a period is not pushed: " + reason.cause, reason.cure});
    }

    const Settings settings_;
    const Spool spool_;
    std::unique_ptr<HttpClient> client_;  // until the courier has it
    const OnNews on_news_;
    std::optional<Courier> courier_;

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<Spool::Path> recordings_;  // the first may be in work
    size_t lost_ = 0;
    bool is_losing_ = false;
    std::jthread converter_;
};

}  // namespace

Expected<std::unique_ptr<Pusher>> Pusher::start(Settings settings, const std::string& folder, OnNews on_news) {
    const Server& server = settings.server;
    auto client = HttpClient::open(server.url + "/push.v1.PusherService/Push", request_headers(server), server.ca_file);
    if (!client) return fail(client.error());
    auto spool = Spool::open(folder, server.tenant);
    if (!spool) return fail(spool.error());
    return std::make_unique<SpoolingPusher>(std::move(settings), std::move(*spool), std::move(*client),
                                            std::move(on_news));
}

}  // namespace clrscope::push
