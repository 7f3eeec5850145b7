// What the tool and an agent say to each other.
//
// An agent outlives upgrades of the tool, so Hello never changes. The agent sends it first, whoever connected. The tool
// answers with Start. The agent sends records until the tool says Stop or goes away, and then closes the connection.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <variant>

#include "channel/settings.h"

namespace clrscope::channel {

constexpr uint32_t protocol_version = 1;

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

using Message = std::variant<Hello, Start, Stop, Failed>;

}  // namespace clrscope::channel
