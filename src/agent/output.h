// Where a recording's records go: to the tool, or straight to a file.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "channel/channel.h"

namespace clrscope::agent {

class Output {
public:
    virtual ~Output() = default;

    virtual Expected<> write(Bytes records) = 0;
    // Only a tool asks for a recording that has these.
    virtual void tell(const channel::Message& /*message*/) {}
    // More records would only pile up in memory.
    virtual bool is_stalled() const = 0;
    // Waits, a second at most, until what was written has been taken.
    virtual void let_reader_catch_up() = 0;
    // The tool has said so, or has gone.
    virtual bool wants_end() = 0;
    // As far as `wants_end` has seen.
    virtual bool has_gone() const { return false; }
    // The last call.
    virtual void close(const std::optional<Failure>& failure) = 0;
};

std::unique_ptr<Output> output_to_tool(channel::Channel channel);

// If that file is in use or holds anything, this process's id is added to its name.
Expected<std::unique_ptr<Output>> output_to_file(const std::string& pattern);

// For a program that records itself, which has no tool to tell.
void print_failure(const Failure& failure);

}  // namespace clrscope::agent
