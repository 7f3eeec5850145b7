// A runtime's events, for as long as a recording wants them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "recording/events.h"

namespace clrscope::agent {

// A reference that does not keep its object alive.
enum class WeakHandle : uint64_t { none = 0 };

class WeakHandles {
public:
    virtual ~WeakHandles() = default;

    virtual bool is_alive(WeakHandle handle) const = 0;
    virtual void release(WeakHandle handle) = 0;
};

// It is used, and destroyed, by its run's own thread.
class EventSource : public WeakHandles {
public:
    // Those of the wanted events that flow.
    virtual recording::Events events() const = 0;
    // Whole sentences on what is missing or rough.
    virtual std::vector<std::string> notices() const = 0;
    virtual std::string reason_for_collection(uint32_t code) const = 0;

    // Has the runtime collect every generation, and waits for that. False if it will not.
    virtual bool collect_everything() = 0;
    // No event comes after it returns.
    virtual void stop() = 0;
};

}  // namespace clrscope::agent
