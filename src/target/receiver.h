// The tool's end of one agent's channel: takes its messages, and hands its records on.
#pragma once

#include "channel/channel.h"

namespace clrscope::target {

class Receiver {
public:
    explicit Receiver(channel::Channel channel) : channel_(std::move(channel)), pid_(peer_of(channel_.socket()).pid) {}
    virtual ~Receiver() = default;

    channel::Channel& channel() { return channel_; }
    Pid pid() const { return pid_; }
    bool is_open() const { return is_open_; }
    // Takes what has arrived, without waiting. After a failure nothing more is taken, and the rest is kept.
    Expected<> receive();

    // Samples, or in a trace or a watch calls.
    virtual uint64_t samples() const = 0;
    // It holds so much that it takes no more until `write`.
    virtual bool is_due() const = 0;
    virtual Expected<> write() = 0;

protected:
    virtual Expected<> take(Bytes records) = 0;

private:
    Expected<> accept(const channel::Received& received);

    channel::Channel channel_;
    Pid pid_;
    bool is_open_ = true;
    bool has_begun_ = false;
};

}  // namespace clrscope::target
