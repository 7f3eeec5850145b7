// One recording, from the tool's side: any number of agents, one file.
#include "target/session.h"

#include <poll.h>

#include <algorithm>
#include <filesystem>

#include "recording/limits.h"

namespace clrscope::target {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

// With the agent's own fifth of a second, a killed tool loses less than one.
constexpr auto sample_write_interval = 500ms;
// Call trees come more rarely than samples.
constexpr auto tree_write_interval = 100ms;
constexpr auto longest_wait_for_last_records = 3s;
// Agents end on time by themselves. This is for one that is stopped.
constexpr auto grace_after_duration = 100ms;

Deadline now() { return std::chrono::steady_clock::now(); }

bool sees_our_files(Pid pid) {
    std::error_code unknown;
    return std::filesystem::equivalent(proc_path(pid, "ns/mnt"), proc_path(0, "ns/mnt"), unknown) || unknown;
}

}  // namespace

Session::Session(recording::Writer& writer, const channel::Settings& settings, Signals& signals)
    : writer_(writer),
      settings_(settings),
      signals_(signals),
      start_(after(nanoseconds(settings.delay_ns))),
      end_(settings.duration_ns == 0 ? Deadline::max() : start_ + nanoseconds(settings.duration_ns)) {}

void Session::add_agent(channel::Channel channel) {
    const Deadline time = now();
    if (time >= end_ || agent_count_ == recording::most_processes) return;
    channel::Settings remaining = settings_;
    remaining.delay_ns = (std::max(start_, time) - time) / 1ns;
    if (settings_.duration_ns != 0) remaining.duration_ns = (end_ - std::max(start_, time)) / 1ns;
    channel.send(channel::Start{remaining});

    const Pid pid = peer_of(channel.socket()).pid;
    auto symbols = sees_our_files(pid) ? own_symbols_ : std::make_shared<symbols::SymbolFiles>(proc_path(pid, "root"));
    recorders_.emplace_back(std::move(channel), agent_count_++, std::move(symbols));
}

Expected<> Session::run(Launch* launch, const std::function<void(const Progress&)>& on_progress) {
    const auto write_interval = settings_.trace ? tree_write_interval : sample_write_interval;
    Deadline write_at = after(write_interval);
    while (!should_end(launch)) {
        wait_for_events(launch, write_at);
        while (Descriptor agent = launch ? launch->accept_process() : Descriptor()) {
            add_agent(channel::Channel(std::move(agent)));
        }
        receive();
        if (now() < write_at) continue;
        write_at = after(write_interval);
        write();
        Progress progress{now() - start_, finished_samples_, writer_.size()};
        for (const Recorder& recorder : recorders_) progress.samples += recorder.samples();
        on_progress(progress);
    }
    if (launch) launch->stop_listening();
    stop_agents();
    // Only now, as a program that dies of it takes its last samples along.
    if (launch && interrupt_) launch->pass_on(*interrupt_);
    write();
    recorders_.clear();
    if (failure_) return fail(*failure_);
    return {};
}

bool Session::should_end(Launch* launch) {
    interrupt_ = signals_.take_interrupt();
    const bool target_ended = launch ? launch->exit_code().has_value() : recorders_.empty();
    const bool time_is_up = now() - (recorders_.empty() ? 0ms : grace_after_duration) >= end_;
    return interrupt_ || target_ended || time_is_up || cannot_write_;
}

void Session::wait_for_events(const Launch* launch, Deadline deadline) {
    std::vector<pollfd> watched{{signals_.descriptor().get(), POLLIN}};
    if (launch) watched.push_back({launch->listener().get(), POLLIN});
    for (Recorder& recorder : recorders_) watched.push_back({recorder.channel().socket().get(), POLLIN});
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - now());
    poll(watched.data(), watched.size(), static_cast<int>(std::max(left, 0ms).count()));
}

void Session::receive() {
    recorders_.remove_if([this](Recorder& recorder) {
        note(recorder.receive());
        if (!recorder.is_open() || recorder.is_due()) write(recorder);
        if (!recorder.is_open()) finished_samples_ += recorder.samples();
        return !recorder.is_open();
    });
}

void Session::write() {
    for (Recorder& recorder : recorders_) write(recorder);
}

// After a failed write the file ends inside a chunk, which is valid only as long as nothing follows.
void Session::write(Recorder& recorder) {
    if (cannot_write_) return;
    const auto written = recorder.write_to(writer_);
    cannot_write_ = !written;
    if (!written) failure_ = written.error();
}

void Session::stop_agents() {
    for (Recorder& recorder : recorders_) recorder.channel().send(channel::Stop{});
    const Deadline deadline = after(longest_wait_for_last_records);
    for (; !recorders_.empty() && !cannot_write_ && now() < deadline; receive()) {
        wait_to_receive(recorders_.front().channel().socket(), std::min(deadline, after(20ms)));
    }
}

void Session::note(const Expected<>& outcome) {
    if (!outcome && !failure_) failure_ = outcome.error();
}

}  // namespace clrscope::target
