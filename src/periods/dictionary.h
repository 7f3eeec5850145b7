// The definitions of a stream that never ends, which writes each into a period only when the period needs it.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "channel/messages.h"
#include "recording/encoder.h"

namespace clrscope::periods {

using recording::Id;

// It takes records that a RecordDecoder has checked. A definition lives as long as the stream's numbering, or anything
// else, refers to it.
class Dictionary {
public:
    struct Thread;
    struct Stack;
    // Where a sample was taken. It outlives renewals.
    struct Place {
        std::shared_ptr<Thread> thread;
        std::shared_ptr<Stack> stack;
    };

    explicit Dictionary(recording::Encoder& period) : period_(period) {}
    Dictionary(const Dictionary&) = delete;

    void add(const recording::ThreadRecord& record);
    void add(const recording::ModuleRecord& record);
    void add(const recording::MethodRecord& record);
    void add(const recording::FrameRecord& record);
    void add(const recording::StacksRecord& record);
    void add(const recording::SymbolRecord& record);
    void add(const recording::LineRecord& record);
    void renew(const channel::Renew& renewal);
    // About what the living definitions take.
    size_t bytes() const { return bytes_; }

    Place place_of(const recording::SampleRecord& sample) const;
    // Gives the sample the period's numbers for the place, and defines there whatever is new to it.
    void put_at(const Place& place, recording::SampleRecord& sample);
    // The encoder has been replaced by an empty one.
    void begin_period();

private:
    // Where a definition was last written.
    struct Mark {
        uint64_t period = 0;
        Id id = 0;
    };
    struct Module;
    struct Method;
    struct Frame;

    bool is_written(const Mark& mark) const { return mark.period == period_count_; }
    Id mark_as_next(Mark& mark, Id& last) const;
    Id write(Module* module);
    Id write(Method* method);
    Id write(Frame& frame);
    Id write(Stack& stack);
    void write_symbol(Module& module, uint64_t function);

    recording::Encoder& period_;
    size_t bytes_ = 0;
    uint64_t period_count_ = 1;
    struct {
        Id modules = 0, methods = 0, frames = 0, stacks = 0;
    } written_;
    std::unordered_map<Id, std::shared_ptr<Thread>> threads_;
    // By the stream's ids, which count from 1, so each starts with an entry for "none".
    std::vector<std::shared_ptr<Module>> modules_{nullptr};
    std::vector<std::shared_ptr<Method>> methods_{nullptr};
    std::vector<std::shared_ptr<Frame>> frames_{nullptr};
    std::vector<std::shared_ptr<Stack>> stacks_{nullptr};
    std::vector<Stack*> unwritten_;
};

}  // namespace clrscope::periods
