// The signals that end a recording or tell of a child's exit, as events that can be polled.
#pragma once

#include <memory>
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
    // After a fork, so that a launched program behaves as it would without the tool.
    void undo_in_child() const;

    // Does not wait, and passes over a child's exit.
    std::optional<Interrupt> take_interrupt();

private:
    struct Original;

    std::unique_ptr<Original> original_;
    Descriptor descriptor_;
};

}  // namespace clrscope::target
