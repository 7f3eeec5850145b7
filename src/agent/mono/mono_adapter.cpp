// Mono, as the agent's engines see a runtime.
#include "agent/mono/mono_adapter.h"

#include <algorithm>

#include "agent/managed_api.h"
#include "agent/mono/mono_code.h"
#include "agent/own_threads.h"

namespace clrscope::agent {
namespace {

// --interpreter, --interp or --interp=OPTIONS. Empty if Mono compiles.
std::string interpreter_option() {
    std::vector<std::string> words = command_line_of(0);
    std::ranges::move(split(environment_variable("MONO_ENV_OPTIONS"), ' '), std::back_inserter(words));
    const auto found = std::ranges::find_if(words, [](const std::string& word) {
        return word == "--interpreter" || word == "--interp" || word.starts_with("--interp=");
    });
    return found == words.end() ? "" : *found;
}

bool is_interpreting() { return !interpreter_option().empty(); }

void add_notices_to(Selection& selection) {
    if (is_interpreting() && interpreter_option().find("-inline") == std::string::npos) {
        selection.add_notice(
            "Mono's interpreter inlines small methods, and their calls are missed. Start it with --interp=-inline.");
    }
    if (selection.watch() && selection.watch()->locals) {
        selection.add_notice(is_interpreting() ? "Under Mono's interpreter, locals are unavailable."
                                               : "On Mono, locals are unavailable for a call that throws.");
    }
}

}  // namespace

void MonoAdapter::describe(recording::ProcessRecord& process) const {
    process.runtime = "Mono";
    process.runtime_version = version_;
    const bool has_sgen =
        std::ranges::any_of(thread_ids_of(0), [](Pid thread) { return thread_name_of(0, thread) == "SGen worker"; });
    process.gc_mode = has_sgen ? "sgen" : "";
}

std::string MonoAdapter::notice() const {
    return is_interpreting() ? "Mono is interpreting this program, so samples show the interpreter and not the "
                               "program's methods. Use clrscope trace."
                             : "";
}

Expected<> MonoAdapter::prepare_for(const channel::Settings& settings, bool attached) {
    if (!attached && settings.wants(recording::Events::alloc | recording::Events::heap))
        sees_allocations_ = sees_allocations_ || profiler_.enable_allocations();
    if (!settings.needs_probes()) return {};
    if (attached) return check_prepared_for(settings);
    if (settings.watch && (settings.watch->locals || is_interpreting())) profiler_.enable_call_contexts();
    probed_.prepare_for(settings);
    events_ |= mono::Events::assemblies | mono::Events::call_filter | mono::Events::calls;
    return {};
}

Expected<> MonoAdapter::check_prepared_for(const channel::Settings& settings) const {
    const auto refusal = [](const std::string& lacking, const std::string& options) {
        return fail("Mono cannot add probes to a running program, and this one was started without " + lacking,
                    "Restart it with: mono -O=-aot --profile=clrscope:dormant," + options + " app.exe");
    };
    if (!settings.watch) return probed_.can_trace() ? Expected<>() : refusal("those of a trace", "trace");
    const channel::WatchSettings* const prepared = probed_.prepared_watch();
    const std::string options = "'watch=" + settings.watch->glob + (settings.watch->locals ? "',locals" : "'");
    if (!prepared) return refusal("those of a watch", options);
    return settings.watch->locals && !prepared->locals ? refusal("those for locals", options) : Expected<>();
}

Expected<std::unique_ptr<CodeSource>> MonoAdapter::open_managed_code(Definitions& definitions,
                                                                     const OwnMemory& memory) {
    return std::make_unique<MonoCode>(images_, generated_, is_runtime_ready_, definitions, memory);
}

Expected<std::unique_ptr<EventSource>> MonoAdapter::open_events(EventBuffer& buffer, recording::Events wanted) {
    return std::make_unique<MonoEvents>(program_events_, buffer, wanted, sees_allocations_, [this](mono::Events more) {
        const std::lock_guard lock(listening_mutex_);
        events_of_recording_ = more;
        profiler_.set_events(events_ | more);
    });
}

void MonoAdapter::listen() {
    const std::lock_guard lock(listening_mutex_);
    profiler_.set_events(events_ | events_of_recording_);
}

Expected<> MonoAdapter::start_rewriting(std::shared_ptr<Selection> selection,
                                        const std::function<bool()>& /*should_end*/) {
    if (selection) {
        add_notices_to(*selection);
        probed_.start(std::move(selection));
    }
    open_api_for_recording();
    return {};
}

void MonoAdapter::stop_rewriting(bool /*restores_code*/) {
    probed_.stop();
    close_api();
}

std::string MonoAdapter::full_thread_name(Pid thread, std::string_view system_name) {
    return thread_names_.complete(static_cast<OsThreadId>(thread), system_name);
}

void MonoAdapter::thread_started(mono::ThreadId thread) {
    const std::lock_guard lock(threads_mutex_);
    threads_[thread] = current_thread_id();
}

void MonoAdapter::thread_named(mono::ThreadId thread, std::string_view name) {
    const std::lock_guard lock(threads_mutex_);
    const auto started = threads_.find(thread);
    if (started != threads_.end()) thread_names_.rename({}, static_cast<OsThreadId>(started->second), name);
}

void MonoAdapter::thread_stopped(mono::ThreadId thread) {
    const std::lock_guard lock(threads_mutex_);
    threads_.erase(thread);
}

}  // namespace clrscope::agent
