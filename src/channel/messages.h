// What the tool and an agent say to each other.
//
// An agent outlives upgrades of the tool, so Hello never changes. The agent sends it first, whoever connected. The tool
// answers with Start. The agent sends records until the tool says Stop or goes away, and then closes the connection.
// In a continuous recording, NextPeriod and Renew stand between its records.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "channel/settings.h"
#include "recording/records.h"

namespace clrscope::channel {

constexpr uint32_t protocol_version = 3;

struct Hello {
    static constexpr uint32_t kind = 2;
    uint32_t protocol = protocol_version;
    std::string agent_version = CLRSCOPE_VERSION;
    bool busy = false;
    uint32_t holder_pid = 0;  // the tool that keeps it busy, or 0 if the program records itself

    auto fields() { return std::tie(protocol, agent_version, busy, holder_pid); }
};

struct Start {
    static constexpr uint32_t kind = 3;
    Settings settings;

    auto fields() { return std::tie(settings); }
};

struct Stop {
    static constexpr uint32_t kind = 4;

    auto fields() { return std::tie(); }
};

// The agent has stopped by itself.
struct Failed {
    static constexpr uint32_t kind = 5;
    std::string cause;
    std::string cure;

    auto fields() { return std::tie(cause, cure); }
};

// The records so far are of earlier periods than this one.
struct NextPeriod {
    static constexpr uint32_t kind = 6;
    uint64_t number = 0;
    uint64_t time_us = 0;  // as the records count time
    uint64_t unix_ns = 0;  // the same moment: over months the two clocks part

    auto fields() { return std::tie(number, time_us, unix_ns); }
};

// Strings and stacks are numbered from 1 again, and what is not listed will not be referred to again.
struct Renew {
    static constexpr uint32_t kind = 7;
    bool forgets_code = false;           // so are modules, methods and frames
    std::vector<recording::Id> stacks;   // these become stacks 1, 2, 3 and so on
    std::vector<recording::Id> threads;  // these keep their numbers

    auto fields() { return std::tie(forgets_code, stacks, threads); }
};

using Message = std::variant<Hello, Start, Stop, Failed, NextPeriod, Renew>;

}  // namespace clrscope::channel
