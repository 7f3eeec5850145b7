// Counts and times the calls of one method with the runtime's enter and leave hooks, for comparison with probes.
#include <clrscope/clrscope.h>
#include <x86intrin.h>

#include <cstdlib>

namespace {

using namespace clrscope;

struct Totals {
    std::uint64_t calls = 0;
    std::uint64_t ticks = 0;
};

class HookTimer : public HookingProfiler<Totals> {
    Status initialize(const Runtime&) override {
        return install_hooks(std::getenv("HOOKS_WITH_INFO") ? HookDetail::values : HookDetail::calls_only);
    }

    bool should_hook(FunctionId function, Totals&) override {
        return runtime().name_of(function).value_or("") == "Traced.Calling.Empty(int)";
    }

    void enter(const EnteringCall&, Totals& totals) override {
        ++totals.calls;
        totals.ticks -= __rdtsc();
    }

    void leave(const LeavingCall&, Totals& totals) override { totals.ticks += __rdtsc(); }
};

}  // namespace

CLRSCOPE_PROFILER(HookTimer, "8C41D7E2-5A96-4B03-9F7C-2E6B0A5D13F8");
