// The tool's end of one agent's channel: takes its messages, and hands its records on.
#pragma once

#include <functional>

#include "channel/channel.h"
#include "target/thread_ids.h"

namespace clrscope::target {

class Receiver {
public:
    explicit Receiver(channel::Channel channel) : channel_(std::move(channel)), pid_(peer_of(channel_.socket()).pid) {}
    virtual ~Receiver() = default;

    channel::Channel& channel() { return channel_; }
    Pid pid() const { return pid_; }
    bool is_open() const { return is_open_; }
    // It has more to take, although its socket may show no input.
    bool is_behind() const { return is_behind_; }
    // Takes what has arrived, without waiting and for a moment at most. After a failure nothing more is taken, and the
    // rest is kept.
    Expected<> receive();

    // Samples, or in a trace or a watch calls.
    virtual uint64_t samples() const = 0;
    // It holds so much that it takes no more until `write`.
    virtual bool is_due() const = 0;
    virtual Expected<> write() = 0;

protected:
    // As the tool's user sees it. For one that ended too soon, `on_first_miss` hears once what to tell the user.
    uint32_t outer_thread_id(uint32_t own_id, const std::function<void(const std::string&)>& on_first_miss);
    // For what is kept of the agent's definitions. Past a limit, the recording ends.
    void hold(size_t bytes) { held_bytes_ += bytes; }
    void release_all() { held_bytes_ = 0; }

    virtual void start_frame() {}
    // Whole records of that frame, a few at a time.
    virtual Expected<> take(Bytes records) = 0;
    // Any other message, such as those of a continuous recording.
    virtual Expected<> hear(const channel::Received& /*message*/) { return {}; }

private:
    Expected<> accept(const channel::Received& received);
    Expected<> take_some();

    channel::Channel channel_;
    Pid pid_;
    bool is_open_ = true;
    bool has_begun_ = false;
    bool is_behind_ = false;
    Bytes untaken_;  // in the channel
    size_t held_bytes_ = 0;
    ThreadIds thread_ids_{pid_};
    bool has_missed_a_thread_ = false;
};

}  // namespace clrscope::target
