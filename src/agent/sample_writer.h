// Turns copied stacks into sample records.
#pragma once

#include <array>
#include <vector>

#include "agent/runtime_adapter.h"
#include "agent/sampling/sample_buffer.h"
#include "agent/unwind/code_map.h"

namespace clrscope::agent {

class SampleWriter {
public:
    SampleWriter(recording::Encoder& encoder, Definitions& definitions, CodeMap& code, RuntimeAdapter& runtime)
        : encoder_(encoder), definitions_(definitions), code_(code), runtime_(runtime) {}

    // Returns false for the tail of a thread whose samples were all lost.
    bool write(const RawSample& sample, recording::Time time);

private:
    struct Thread {
        Id number = 0;
        ThreadName name{};
        // The last of each kind, for its tail.
        Id user_stack = 0;
        Id kernel_stack = 0;
    };

    void identify(Thread& thread, const RawSample& sample);
    Id stack_of(const RawSample& sample);
    void write_sample(Id stack, recording::Value value);

    recording::Encoder& encoder_;
    Definitions& definitions_;
    CodeMap& code_;
    RuntimeAdapter& runtime_;
    std::vector<Thread> threads_;      // by slot
    std::array<StackPath, 32> paths_;  // shared among threads, which bounds their memory
    std::vector<Id> frames_;
    recording::SampleRecord record_;
};

}  // namespace clrscope::agent
