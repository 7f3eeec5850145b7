// The signals that end a recording or tell of a child's exit, as events that can be polled.
#pragma once

#include <csignal>
#include <optional>

#include "base/file.h"

namespace clrscope::target {

struct Interrupt {
    int signal = 0;
    bool from_terminal = false;  // then every process in the foreground got it
};

// While it lives these signals do not kill the tool.
class Signals {
public:
    Signals();
    Signals(const Signals&) = delete;
    ~Signals();

    const Descriptor& descriptor() const { return descriptor_; }
    // What a launched program must start with, to behave as it would without the tool.
    const sigset_t& original_mask() const { return original_mask_; }

    // Does not wait, and passes over a child's exit.
    std::optional<Interrupt> take_interrupt();

private:
    sigset_t original_mask_{};
    Descriptor descriptor_;
};

}  // namespace clrscope::target
