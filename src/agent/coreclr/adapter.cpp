// CoreCLR, as the agent's engines see a runtime.
#include "agent/coreclr/adapter.h"

#include <algorithm>

#include "agent/coreclr/code_header.h"
#include "agent/coreclr/event_sessions.h"
#include "agent/coreclr/managed_code.h"
#include "agent/own_threads.h"

namespace clrscope::agent {
namespace {

// Settings can ask for the server collector and not get it, as on one processor. Its threads are the proof.
bool has_server_gc_threads() {
    return std::ranges::any_of(thread_ids_of(0),
                               [](Pid thread) { return thread_name_of(0, thread) == ".NET Server GC"; });
}

}  // namespace

void CoreClrAdapter::describe(recording::ProcessRecord& process) const {
    process.runtime = "CoreCLR";
    process.runtime_version = std::to_string(information_.major) + "." + std::to_string(information_.minor) + "." +
                              std::to_string(information_.build);
    process.gc_mode = has_server_gc_threads() ? "server" : "workstation";
}

std::string CoreClrAdapter::notice() const {
    if (is_code_header_known(information_.major)) return {};
    return "This clrscope does not know the unwind tables of .NET " + std::to_string(information_.major) +
           ", so it followed frame pointers through JIT-compiled code. Some callers will be missing: upgrade clrscope.";
}

Expected<std::unique_ptr<CodeSource>> CoreClrAdapter::open_managed_code(Definitions& definitions,
                                                                        const OwnMemory& memory) {
    thread_names_.clear();  // they may have changed unseen
    auto code = std::make_unique<ManagedCode>(runtime_, events_, definitions, memory, information_.major);
    if (const Status subscribed = code->subscribe(); !subscribed) {
        return fail("the runtime refused the agent its events: " + to_string(subscribed.error()));
    }
    return code;
}

Expected<std::unique_ptr<EventSource>> CoreClrAdapter::open_events(EventBuffer& buffer, recording::Events wanted) {
    if (wanted != recording::Events::none && event_session_can_crash(information_.major)) {
        return fail("on this system, asking this runtime for allocations, exceptions or locks can crash the program",
                    "Record cpu or wall instead, or run the program on .NET 8.");
    }
    auto events = std::make_unique<ProgramEvents>(runtime_, information_.major, program_events_, buffer, wanted);
    const Status started = events->start();
    if (started) return events;
    return fail("the runtime gives no events of allocations, exceptions or locks (" + to_string(started.error()) + ")",
                "They need .NET 8 or later, or Mono. Record cpu or wall instead.");
}

// A ReJIT makes its thread one of the runtime's, which may then no longer ask about addresses.
Expected<> CoreClrAdapter::start_rewriting(std::shared_ptr<Selection> selection,
                                           const std::function<bool()>& should_end) {
    if (selection) thread_names_.clear();
    if (selection && selection->watch()) types_.start();
    Expected<> outcome = fail("the agent ran out of memory while it chose methods", "Choose fewer with --include.");
    start_own_thread("clrscope-rejit", [&] { outcome = instrumenter_.start(std::move(selection), should_end); }).join();
    return outcome;
}

void CoreClrAdapter::stop_rewriting(bool restores_code) {
    types_.stop();
    instrumenter_.stop(restores_code);
}

std::string CoreClrAdapter::full_thread_name(Pid thread, std::string_view system_name) {
    if (system_name == ".NET Tiered Com") return ".NET Tiered Compilation";
    return thread_names_.complete(static_cast<OsThreadId>(thread), system_name);
}

}  // namespace clrscope::agent
