// CoreCLR, for an agent that runs beside another profiler.
#include "agent/coreclr/guest_adapter.h"

#include "clr/lost_count.h"

namespace clrscope::agent {

std::string GuestAdapter::notice() const {
    const std::string of_runtime = CoreClrAdapter::notice();
    return "Another profiler has the runtime's main slot, so clrscope ran beside it. There it can record, but not "
           "rewrite methods: trace, watch, --async and the ClrScope assembly's calls do not work." +
           (of_runtime.empty() ? "" : " " + of_runtime);
}

Expected<> GuestAdapter::prepare_for(const channel::Settings& settings, bool attached) {
    if (settings.needs_probes()) {
        return fail(std::string("another profiler is loaded in it, and only that one may rewrite methods, as a ") +
                        (settings.watch ? "watch" : "trace") + " must",
                    "Sample it with clrscope record, or restart it without CORECLR_ENABLE_PROFILING.");
    }
    // Unless it hears of unloading, the agent could ask about code that has gone.
    if (attached && clr::has_runtime_lost_count_of(runtime(), {})) {
        return fail("other profilers have come and gone, and the runtime no longer calls those beside them",
                    "Restart the program.");
    }
    return {};
}

Expected<std::unique_ptr<StackEditor>> GuestAdapter::open_async_stacks(Definitions& /*definitions*/,
                                                                       const OwnMemory& /*memory*/) {
    return fail("awaits cannot be followed beside another profiler");
}

// Only the managed API asks for it here.
// NOLINTNEXTLINE(performance-unnecessary-value-param): the main slot's keeps it.
Expected<> GuestAdapter::start_rewriting(std::shared_ptr<Selection> /*selection*/,
                                         const std::function<bool()>& /*should_end*/) {
    return {};
}

}  // namespace clrscope::agent
