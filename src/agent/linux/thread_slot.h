// A pointer for each thread, in the language's own way.
#pragma once

namespace clrscope::agent {

template <class Value>
class ThreadSlot {
public:
    static Value* get() { return value_; }
    static Value* set(Value* value) { return value_ = value; }

private:
    static inline constinit thread_local Value* value_ = nullptr;
};

}  // namespace clrscope::agent
