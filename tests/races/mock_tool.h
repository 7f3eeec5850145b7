// Plays the tool, to the resident agent of this process.
#pragma once

#include <functional>
#include <map>

#include "channel/channel.h"
#include "recording/record_decoder.h"

namespace clrscope::agent {

class MockTool {
public:
    // Returns once the agent has been told to start, or has refused.
    explicit MockTool(const channel::Settings& settings);

    bool was_refused() const { return was_refused_; }
    // Reads until `is_enough`, or until the agent closes the connection, and tells which.
    bool read_until(const std::function<bool()>& is_enough);
    void stop();

    std::map<recording::ValueKind, uint64_t> sums;
    uint64_t watched_calls = 0;
    uint64_t periods = 0;
    uint64_t renewals = 0;

private:
    bool read(const channel::Received& received);
    void read_samples(Bytes records);
    void read_calls(Bytes records);

    channel::Channel channel_;
    recording::RecordDecoder decoder_;
    bool is_watch_;
    bool was_refused_ = false;
};

}  // namespace clrscope::agent
