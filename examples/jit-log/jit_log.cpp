// Prints the full name of each method that the JIT compiles.
#include <clrscope/clrscope.h>

#include <cstdio>

using namespace clrscope;

class JitLog : public Profiler {
    Status initialize(const Runtime& runtime) override {
        return runtime.set_event_mask(EventMask::monitor_jit_compilation);
    }

    Status jit_compilation_started(FunctionId function, bool) override { return print(function); }
    Status dynamic_method_jit_compilation_started(FunctionId function, bool, Blob) override { return print(function); }

    Status print(FunctionId function) const {
        std::fprintf(stderr, "jit %s\n", runtime().name_of(function).value().c_str());
        return ok;
    }
};

CLRSCOPE_PROFILER(JitLog, "6B9A2CF7-0775-413C-85A2-666B949067EA");
