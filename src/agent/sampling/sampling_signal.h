// Borrows a signal that the program does not use, and gives it back.
#pragma once

#include <csignal>
#include <memory>

namespace clrscope::agent {

class SamplingSignal {
public:
    // Null if the program uses every signal that would do.
    static std::unique_ptr<SamplingSignal> borrow();
    SamplingSignal(const SamplingSignal&) = delete;
    // No clock may still be sending it.
    ~SamplingSignal();

    int number() const { return number_; }
    // The program may install a handler of its own at any time.
    bool is_still_ours() const;

    // CoreCLR meets a null reference on an alternate stack with no room for a second signal's frame, and the kernel
    // kills a process whose signal does not fit. So the signal is blocked while SIGSEGV is handled. Call this again now
    // and then, in case that handler has been replaced.
    void hold_back_during_faults() const;
    // That handler throws instead of returning, which leaves the signal blocked. Call this wherever one is thrown.
    static void let_through_after_fault();

private:
    explicit SamplingSignal(int number);

    int number_;
    struct sigaction previous_{};
};

}  // namespace clrscope::agent
