// One recording, from the tool's side: any number of agents, one output.
#include "target/session.h"

#include <algorithm>

#include "recording/limits.h"

namespace clrscope::target {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

// With the agent's own fifth of a second, a killed tool loses less than one.
constexpr auto sample_write_interval = 500ms;
// Call trees come more rarely than samples, and someone is waiting to see watched calls.
constexpr auto probes_write_interval = 100ms;
constexpr auto longest_wait_for_last_records = 3s;
// Agents end on time by themselves. This is for one that is stopped.
constexpr auto grace_after_duration = 100ms;

Deadline now() { return std::chrono::steady_clock::now(); }

}  // namespace

Session::Session(MakeReceiver make_receiver, channel::Settings settings, Signals& signals)
    : make_receiver_(std::move(make_receiver)),
      settings_(std::move(settings)),
      signals_(signals),
      start_(after(nanoseconds(settings_.delay_ns))),
      end_(settings_.duration_ns == 0 ? Deadline::max() : start_ + nanoseconds(settings_.duration_ns)) {}

void Session::add_agent(channel::Channel channel) {
    const Deadline time = now();
    // The limit is that of one file.
    if (time >= end_ || (agent_count_ == recording::most_processes && !settings_.periods)) return;
    channel::Settings remaining = settings_;
    remaining.delay_ns = (std::max(start_, time) - time) / 1ns;
    if (settings_.duration_ns != 0) remaining.duration_ns = (end_ - std::max(start_, time)) / 1ns;
    if (remaining.periods) remaining.periods->passed_ns = (std::max(start_, time) - start_) / 1ns;
    channel.send(channel::Start{remaining});
    receivers_.push_back(make_receiver_(std::move(channel), agent_count_++));
}

Expected<> Session::run(Launch* launch, const std::function<bool(const Progress&)>& on_progress) {
    const auto write_interval = settings_.needs_probes() ? probes_write_interval : sample_write_interval;
    Deadline write_at = after(write_interval);
    while (!should_end(launch)) {
        const bool has_input = wait_for_events(launch, write_at);
        while (Descriptor agent = launch ? launch->accept_process() : Descriptor()) {
            add_agent(channel::Channel(std::move(agent)));
        }
        receive();
        if (now() < write_at && !has_input) continue;
        write_at = after(write_interval);
        write();
        Progress progress{now() - start_, finished_samples_};
        for (const auto& receiver : receivers_) progress.samples += receiver->samples();
        if (!on_progress(progress)) break;
    }
    if (launch) launch->stop_listening();
    stop_agents();
    // Only now, as a program that dies of it takes its last samples along.
    if (launch && interrupt_) launch->pass_on(*interrupt_);
    write();
    receivers_.clear();
    if (failure_) return fail(*failure_);
    return {};
}

bool Session::should_end(Launch* launch) {
    interrupt_ = signals_.take_interrupt();
    const bool target_ended = launch ? launch->exit_code().has_value() : receivers_.empty();
    const bool time_is_up = now() - (receivers_.empty() ? 0ms : grace_after_duration) >= end_;
    return interrupt_ || target_ended || time_is_up || cannot_write_;
}

bool Session::wait_for_events(const Launch* launch, Deadline deadline) {
    std::vector<int> watched{input_, signals_.descriptor().get()};
    if (launch) std::ranges::copy(launch->descriptors(), std::back_inserter(watched));
    for (const auto& receiver : receivers_) watched.push_back(receiver->channel().socket().get());
    const Wakening wakening =
        wait_for_any(watched, std::ranges::any_of(receivers_, &Receiver::is_behind) ? now() : deadline);
    if (wakening == Wakening::first_ended) input_ = -1;
    return input_ >= 0 && wakening == Wakening::first;
}

void Session::receive() {
    receivers_.remove_if([this](const auto& receiver) {
        note(receiver->receive());
        if (!receiver->is_open() || receiver->is_due()) write(*receiver);
        if (!receiver->is_open()) finished_samples_ += receiver->samples();
        return !receiver->is_open();
    });
}

void Session::write() {
    for (const auto& receiver : receivers_) write(*receiver);
}

// After a failed write the file ends inside a chunk, which is valid only as long as nothing follows.
void Session::write(Receiver& receiver) {
    if (cannot_write_) return;
    const auto written = receiver.write();
    cannot_write_ = !written;
    if (!written) failure_ = written.error();
}

void Session::stop_agents() {
    for (const auto& receiver : receivers_) receiver->channel().send(channel::Stop{});
    const Deadline deadline = after(longest_wait_for_last_records);
    for (; !receivers_.empty() && !cannot_write_ && now() < deadline; receive()) {
        if (std::ranges::any_of(receivers_, &Receiver::is_behind)) continue;
        wait_to_receive(receivers_.front()->channel().socket(), std::min(deadline, after(20ms)));
    }
}

void Session::note(const Expected<>& outcome) {
    if (!outcome && !failure_) failure_ = outcome.error();
}

}  // namespace clrscope::target
