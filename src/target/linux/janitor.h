// Removes what the tool has put among another process's files, even if the tool is killed.
#pragma once

#include <functional>

#include "base/file.h"
#include "base/process.h"

namespace clrscope::target {

// A child process runs `sweep`, with memory and descriptors as they are now, when this object or the tool is gone.
class Janitor {
public:
    explicit Janitor(std::function<void()> sweep);
    Janitor(const Janitor&) = delete;
    ~Janitor();

private:
    std::function<void()> sweep_;
    Descriptor lifeline_;
    Pid child_ = -1;
};

}  // namespace clrscope::target
