// Reads this process's memory at addresses that may not be mapped.
#pragma once

#include <optional>
#include <span>

#include "agent/unwind/snapshot.h"
#include "base/failure.h"
#include "base/file.h"

namespace clrscope::agent {

// For one thread at a time.
class OwnMemory {
public:
    static Expected<OwnMemory> open();

    // All or nothing, of at most 4,096 bytes.
    bool read(Address address, std::span<uint8_t> into) const;

    template <class Value>
    std::optional<Value> read(Address address) const {
        Value value;
        if (!read(address, {reinterpret_cast<uint8_t*>(&value), sizeof value})) return std::nullopt;
        return value;
    }

private:
    Descriptor read_end_;
    Descriptor write_end_;
};

}  // namespace clrscope::agent
