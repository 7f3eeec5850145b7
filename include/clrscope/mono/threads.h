// What a profiler's threads, and its callbacks that wait, owe to Mono's collector.
#pragma once

#include "clrscope/function_ref.h"

namespace clrscope::mono {

// Lets a thread of your own ask about methods, classes and code, but not touch an object. The collector never stops it
// and the program never waits for it. Make it after runtime_initialized, and destroy it by runtime_shutdown_begin.
class ToolThread {
public:
    ToolThread();
    ToolThread(const ToolThread&) = delete;
    ~ToolThread();

private:
    bool was_known_;  // then it changes nothing
};

// A collection waits for every callback to return. It does not wait for `wait`, which must leave Mono alone.
void while_collections_may_run(FunctionRef<void()> wait);

}  // namespace clrscope::mono
