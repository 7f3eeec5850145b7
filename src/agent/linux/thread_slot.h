// A pointer for each thread, in the language's own way.
#pragma once

namespace clrscope::agent {

template <class Value>
class ThreadSlot {
public:
    static Value* get() { return own_value; }
    static Value* set(Value* value) { return own_value = value; }

private:
    static inline constinit thread_local Value* own_value = nullptr;
};

}  // namespace clrscope::agent
