// Posts the spool's requests in order, on a thread of its own, and tries again with growing pauses.
#include "push/courier.h"

#include <algorithm>
#include <utility>

#include "analysis/quantities.h"
#include "base/file.h"
#include "base/path.h"
#include "push/verdict.h"

namespace clrscope::push {
namespace {

constexpr std::chrono::seconds longest_asked_pause = std::chrono::minutes(10);
// After this many, it may be the period that the server cannot bear, so the others go first.
constexpr int errors_before_giving_way = 5;

}  // namespace

Courier::Courier(std::unique_ptr<HttpClient> client, Server server, OnNews on_news, Limits limits)
    : client_(std::move(client)),
      server_(std::move(server)),
      on_news_(std::move(on_news)),
      limits_(limits),
      thread_([this](const std::stop_token& stop) { deliver(stop); }) {}

void Courier::add(const Spool::Path& request) {
    const std::scoped_lock lock(mutex_);
    queued_.push_back({request, Spool::space_of(request)});
    space_ += queued_.back().space;
    while (space_ > limits_.unsent_bytes && held_.size() + queued_.size() > 1) {
        remove_first(held_.empty() ? queued_ : held_);
        ++outcome_.lost;
        if (std::exchange(has_told_of_cap_, true)) continue;
        on_news_({"unsent periods have filled their " + analysis::bytes_text(limits_.unsent_bytes),
                  "The oldest are dropped."});
    }
    changed_.notify_all();
}

Outcome Courier::finish(Clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    pause_ = {};
    pause_end_ = asked_pause_end_;
    changed_.notify_all();
    changed_.wait_until(lock, deadline, [&] { return posting_.empty() && (queued_.empty() || pause_end_ > deadline); });
    lock.unlock();
    thread_ = {};
    outcome_.waiting = queued_.size() + posting_.size() + held_.size();
    return outcome_;
}

void Courier::deliver(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return !queued_.empty(); }) && !stop.stop_requested()) {
        if (const Clock::time_point end = pause_end_; Clock::now() < end) {
            changed_.wait_until(lock, stop, end, [&] { return pause_end_ != end; });
            continue;
        }
        posting_.splice(posting_.end(), queued_, queued_.begin());
        const Spool::Path file = posting_.front().file;
        lock.unlock();
        const auto body = read_file(path_text(file));
        const Reply reply = body ? client_->post(*body, stop) : Reply{};
        lock.lock();
        if (!body) {
            // If it is gone, another tool that shares the folder has sent it.
            outcome_.lost += Spool::space_of(file) != 0 ? 1 : 0;
            remove_first(posting_);
        } else if (reply.status != 0 || !stop.stop_requested()) {
            settle(reply);
        }
        changed_.notify_all();
    }
}

void Courier::settle(const Reply& reply) {
    const Verdict verdict = verdict_on(reply);
    switch (verdict) {
        case Verdict::accepted:
            ++outcome_.sent;
            remove_first(posting_);
            queued_.splice(queued_.end(), held_);
            pause_ = {};
            has_told_of_cap_ = false;
            if (std::exchange(told_status_, std::nullopt)) on_news_({"pushing to " + server_.url + " works again"});
            return;
        case Verdict::refused:
            ++outcome_.lost;
            remove_first(posting_);
            break;
        case Verdict::misdirected: held_.splice(held_.end(), posting_); break;
        case Verdict::try_again:
            const bool gives_way = reply.status != 0 && ++posting_.front().errors >= errors_before_giving_way;
            queued_.splice(gives_way ? queued_.end() : queued_.begin(), posting_);
            pause_after(reply);
    }
    if (std::exchange(told_status_, reply.status) != reply.status) on_news_(trouble_with(reply, server_));
}

void Courier::pause_after(const Reply& reply) {
    pause_ = std::clamp(2 * pause_, limits_.first_pause, limits_.longest_pause);
    // Or a fleet that lost its server at one moment would come back at one moment.
    const auto spread = pause_ * std::uniform_int_distribution(75, 125)(random_) / 100;
    const Clock::time_point now = Clock::now();
    asked_pause_end_ = now + std::clamp(reply.retry_after, {}, longest_asked_pause);
    pause_end_ = std::max(asked_pause_end_, now + spread);
}

void Courier::remove_first(Parcels& from) {
    Spool::discard(from.front().file);
    space_ -= from.front().space;
    from.pop_front();
}

}  // namespace clrscope::push
