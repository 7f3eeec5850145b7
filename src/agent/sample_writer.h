// Turns copied stacks into sample records.
#pragma once

#include <array>
#include <optional>
#include <unordered_map>
#include <vector>

#include "agent/runtime_adapter.h"
#include "agent/sampling/sample_buffer.h"
#include "agent/unwind/code_map.h"

namespace clrscope::agent {

// Where a CPU sample's time was spent.
struct WrittenStacks {
    Id thread = 0;
    Id user = 0;
    Id kernel = 0;  // ends in a kernel frame; none unless the sample has kernel time
};

class SampleWriter {
public:
    // An event's stack ends in the code that tells of it, which is no part of the program.
    enum class Leaf : uint8_t { as_it_is, the_programs };

    // `editor` may be null.
    SampleWriter(recording::Encoder& encoder, Definitions& definitions, CodeMap& code, RuntimeAdapter& runtime,
                 StackEditor* editor)
        : encoder_(encoder), definitions_(definitions), code_(code), runtime_(runtime), editor_(editor) {}

    // Nothing for the tail of a thread whose samples were all lost.
    std::optional<WrittenStacks> stacks_of(const RawSample& sample);
    void write_cpu_time(const RawSample& sample, const WrittenStacks& stacks, recording::Time time);

    // The thread's number in the recording. An empty name leaves a known thread its own.
    Id thread_of(Pid os_thread, const ThreadName& name);
    // The same, by no more of the name than read_own_thread_name gives.
    Id thread_called(Pid os_thread, std::string_view start);
    Id stack_of(const Snapshot& snapshot, Id thread, Leaf leaf = Leaf::as_it_is);
    void write(recording::Time time, Id thread, Id stack, std::initializer_list<recording::Value> values);

    size_t new_threads() const { return new_threads_; }
    void renew(Renewal& renewal);

    // After a `stack_of` for Leaf::the_programs, the stack pointer of the leaf's caller.
    Address callers_start() const { return callers_start_; }
    CodeMap& code() { return code_; }

private:
    struct Thread {
        Id number = 0;
        uint32_t sampled_as = 0;  // the sampler's own number, which tells when the system has reused an id
        ThreadName name{};
    };

    // The last stack of each kind in one of the sampler's slots, for its thread's tail.
    struct LastStacks {
        uint32_t sampled_as = 0;
        WrittenStacks stacks;
    };

    Id thread_of(const RawSample& sample);

    recording::Encoder& encoder_;
    Definitions& definitions_;
    CodeMap& code_;
    RuntimeAdapter& runtime_;
    StackEditor* editor_;
    std::unordered_map<Pid, Thread> threads_;
    std::unordered_map<Pid, Thread> older_threads_;
    Id last_thread_ = 0;
    size_t new_threads_ = 0;  // and new names, since the last renewal
    std::vector<LastStacks> slots_;
    std::array<StackPath, 32> paths_;  // shared among threads, which bounds their memory
    std::vector<Id> frames_;
    std::vector<Address> stack_pointers_;
    Address callers_start_ = 0;
    recording::SampleRecord record_;
};

}  // namespace clrscope::agent
