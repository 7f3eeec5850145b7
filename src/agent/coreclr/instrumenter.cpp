// Rewrites methods for a run. It uses ReJIT, which can be undone, wherever CoreCLR has it.
#include "agent/coreclr/instrumenter.h"

#include <algorithm>
#include <thread>

#include "agent/coreclr/assemblies.h"
#include "agent/coreclr/core_library.h"
#include "agent/coreclr/dynamic_resolver.h"
#include "agent/coreclr/event_masks.h"
#include "agent/coreclr/sandboxes.h"
#include "agent/coreclr/watch_edit.h"
#include "agent/managed_api.h"
#include "agent/tracing/probes.h"

namespace clrscope::agent {

struct ProbeCalls {
    il::Code enter;
    il::Code leave;
    il::Code leave_in_handler;
};

namespace {

constexpr std::string_view api_assembly = "ClrScope";
constexpr std::chrono::seconds longest_compilation{5};
constexpr const char* jit_stays_busy =
    "the JIT is busy with one method, and .NET 8 can deadlock if others are rewritten meanwhile";
constexpr const char* trust_is_unknown =
    "This runtime does not tell which AppDomains are partly trusted. In one that is, methods with probes throw.";

il::Outcome<> return_api_table(MethodEditor& method) {
    using namespace il::op;
    const il::Code table{pop(), ldc_i8(reinterpret_cast<intptr_t>(&api_table())), conv_i()};
    for (const auto at : method.body().positions_of(il::Op::ret)) method.body().insert_before(at, table);
    return ok;
}

il::Outcome<> add_probes(MethodEditor& method, MethodId id, const ProbeCalls& calls) {
    using namespace il::op;
    const il::Local caller = method.add_local(ElementType::i).value();
    return method.wrap({.enter = il::Code{ldc_i4(static_cast<int32_t>(id))} + calls.enter + il::Code{store(caller)},
                        .leave = il::Code{load(caller)} + calls.leave,
                        .fault = il::Code{load(caller)} + calls.leave_in_handler});
}

bool has_token(const std::vector<uint32_t>& tokens, MethodDefToken token) {
    return std::ranges::count(tokens, Token(token).value()) != 0;
}

}  // namespace

struct Instrumenter::Module {
    AssemblyImage image;
    std::shared_ptr<Selection> selection;
    bool is_collectible = false;
    bool is_for_first_jit = false;
    std::vector<uint32_t> traced;  // in order
    std::vector<uint32_t> inliners;
    std::vector<uint32_t> api_links;
    std::vector<uint32_t> resolver_constructors;
    std::vector<uint32_t> trust_setters;
    std::vector<uint32_t> task_runners;

    std::mutex mutex;
    std::optional<ProbeCalls> probe_calls;
    std::optional<WatchCalls> watch_calls;
    std::set<MethodDefToken> refused;

    bool traces(MethodDefToken token) const { return std::ranges::binary_search(traced, Token(token).value()); }

    // Once for a module, as each new token is a search through its table.
    ProbeCalls calls_through(const ModuleTokens& tokens, bool is_framework) {
        const std::lock_guard lock(mutex);
        if (!probe_calls) {
            const Transition transition = is_framework ? Transition::full : Transition::suppressed;
            probe_calls = {tokens.native_call(&enter_probe, transition).value(),
                           tokens.native_call(&leave_probe, transition).value(),
                           tokens.native_call(&leave_probe, Transition::none).value()};
        }
        return *probe_calls;
    }

    const WatchCalls& watch_calls_through(const ModuleTokens& tokens, bool is_framework) {
        const std::lock_guard lock(mutex);
        if (!watch_calls) watch_calls = WatchCalls::through(tokens, is_framework);
        return *watch_calls;
    }
};

Status Instrumenter::listen_for(EventMask events) const { return add_events(profiler_.runtime(), events); }

Status Instrumenter::start_with_program(std::shared_ptr<Selection> selection) {
    const std::lock_guard lock(choosing_);
    // NGen code calls NGen code without asking, and a probe is unverifiable, which transparent code may not be.
    const EventMask for_probes = RewritingProfiler::first_jit_events | EventMask::monitor_threads |
                                 EventMask::disable_all_ngen_images |
                                 EventMask::disable_transparency_checks_under_full_trust;
    return listen_for(selection ? for_probes : EventMask::monitor_module_loads).transform([&] {
        is_on_ = can_edit_at_first_jit_ = true;
        selection_ = std::move(selection);
    });
}

void Instrumenter::take_over(const std::shared_ptr<Selection>& selection) {
    is_on_ = true;
    open_api_for_recording();
    if (!selection || !selection_) return;
    selection->continue_from(*selection_);
    if (!selection->watch())
        selection->add_notice("On .NET Framework dynamic methods are not traced. Their time is their callers'.");
}

Expected<> Instrumenter::start(std::shared_ptr<Selection> selection, const std::function<bool()>& should_end) {
    std::unique_lock lock(choosing_);
    if (is_framework_) {
        take_over(selection);
        return {};
    }
    const EventMask for_trace = RewritingProfiler::rejit_events | EventMask::monitor_threads;
    if (const Status status = listen_for(selection ? for_trace : EventMask::monitor_module_loads); !status) {
        awaits_.note_problem("the runtime does not let the agent rewrite methods");
        return fail("the runtime does not let the agent rewrite methods: " + to_string(status.error()),
                    "Check that no other profiler is loaded in the program, or sample it with clrscope record.");
    }
    const std::unique_ptr<InliningGate, void (*)(InliningGate*)> opens_at_the_end(
        &inlining_, [](InliningGate* gate) { gate->open(); });
    if (selection && could_deadlock_with_inlining()) {
        lock.unlock();  // a compilation can load a module
        const bool is_clear = listen_for(EventMask::monitor_jit_compilation) && inlining_.close(longest_compilation);
        lock.lock();
        if (!is_clear) return fail(jit_stays_busy, "Try again, or run the program on .NET 9 or later.");
    }
    // The runtime refuses these after an attach.
    can_edit_at_first_jit_ = selection && listen_for(RewritingProfiler::first_jit_events);
    is_on_ = true;
    open_api_for_recording();
    selection_ = std::move(selection);
    if (selection_ && !selection_->watch()) set_dynamic_method_selection(selection_);

    if (catch_up(lock, should_end) || !selection_) return {};
    // Otherwise it would seem that nothing matches.
    if (selection_->chosen_count() == 0) return fail("it ended before the probes were in", "Give it more time.");
    selection_->add_notice("It ended before all assemblies had been looked into. Give it more time.");
    return {};
}

// Nothing is being compiled before the first module has loaded.
bool Instrumenter::could_deadlock_with_inlining() const {
    const auto modules = profiler_.runtime().enum_modules();
    return profiler_.runtime().get_runtime_information()->major == 8 && modules && modules->begin() != modules->end();
}

// False if the run ends first.
bool Instrumenter::catch_up(std::unique_lock<std::mutex>& lock, const std::function<bool()>& should_end) {
    std::vector<ModuleId> loaded;
    if (const auto modules = profiler_.runtime().enum_modules()) loaded.assign(modules->begin(), modules->end());
    waiting_.insert(loaded.begin(), loaded.end());
    // In the runtime's order, where the core library is first. Between two, the program may load and unload others.
    is_catching_up_ = true;
    for (const ModuleId id : loaded) {
        if (should_end()) return false;
        if (waiting_.contains(id)) take_up(id, false);
        lock.unlock();
        std::this_thread::yield();
        lock.lock();
    }
    is_catching_up_ = false;
    for (const ModuleId id : std::set(waiting_)) take_up(id, false);
    return true;
}

void Instrumenter::stop(bool restores_code) {
    const std::lock_guard lock(choosing_);
    if (!std::exchange(is_on_, false) && (is_framework_ || !restores_code)) return;
    set_dynamic_method_selection(nullptr);
    selection_.reset();
    can_edit_at_first_jit_ = false;
    std::unique_lock modules_lock(modules_mutex_);
    const auto modules = std::exchange(modules_, {});
    modules_lock.unlock();
    waiting_.clear();
    seen_.clear();
    if (!restores_code) return close_api();

    // If that fails the probes stay, and do nothing.
    static_cast<void>(profiler_.revert_all());
    close_api();
    // From now on nothing tells when these unload.
    for (const auto& [id, module] : modules) static_cast<void>(profiler_.RewritingProfiler::module_unload_started(id));
    static_cast<void>(end_events(profiler_.runtime()));
}

void Instrumenter::module_loaded(ModuleId id) {
    const std::lock_guard lock(choosing_);
    if (!is_on_) return;
    if (is_framework_) return take_up(id, true);
    const bool is_first = seen_.empty() && waiting_.empty();
    waiting_.insert(id);
    // That is the core library. While it loads, the runtime is not ready for a ReJIT.
    if (is_first) return;
    if (seen_.empty()) {
        for (const ModuleId earlier : std::set(waiting_)) {
            if (earlier != id) take_up(earlier, false);
        }
    }
    take_up(id, true);
}

void Instrumenter::module_unloading(ModuleId id) {
    const std::lock_guard lock(choosing_);
    waiting_.erase(id);
    seen_.erase(id);
    const std::lock_guard modules_lock(modules_mutex_);
    modules_.erase(id);
}

void Instrumenter::take_up(ModuleId id, bool is_loading) {
    waiting_.erase(id);
    if (seen_.contains(id)) return;
    const auto info = profiler_.runtime().get_module_info2(id);
    auto image = info ? image_of(*info) : std::nullopt;
    if (!image) return;
    // Last, so that a program that sees Profiler.IsRecording has all its probes.
    if (is_catching_up_ && image->record->name == api_assembly) return void(waiting_.insert(id));
    seen_.insert(id);

    const auto module = std::make_shared<Module>(std::move(*image), selection_);
    module->is_collectible = has_flags(info->flags, ModuleFlags::collectible);
    module->is_for_first_jit = module->is_collectible || is_framework_;
    const bool is_editable = can_edit(*module, is_loading);
    if (module->image.record->name == api_assembly) {
        if (is_editable) module->api_links = methods_named(module->image, "ClrScope.Agent", "Table");
    } else if (selection_) {
        choose_in(*module, is_editable);
    } else if (module->image.record->name == core_library) {
        module->task_runners = awaits_.methods_to_edit(module->image);
    }
    if (is_loading && !module->is_for_first_jit) module->inliners = precompiled_inliners_in(id);
    request_edits(id, module);
}

bool Instrumenter::can_edit(const Module& module, bool is_loading) {
    if (module.is_for_first_jit && !(is_loading && can_edit_at_first_jit_)) return false;
    // What is in the global assembly cache is trusted in any domain.
    if (!is_framework_ || !is_in_sandbox(profiler_.runtime()) || is_in_shared_framework(*module.image.record))
        return true;
    if (selection_ && !std::exchange(has_told_of_sandbox_, true)) {
        selection_->add_notice(module.image.record->name +
                               " is in a partly trusted AppDomain, where a probe would throw. Assemblies there are "
                               "left alone: give the domain full trust, or sample it with clrscope record.");
    }
    return false;
}

void Instrumenter::choose_in(Module& module, bool is_editable) {
    const recording::ModuleRecord& record = *module.image.record;
    AssemblyTraits traits;
    if (!is_editable) traits.obstacle = is_framework_ ? Skip::not_rewritable : Skip::collectible;
    if (record.name == core_library) {
        has_shared_framework_ = is_in_shared_framework(record);
        if (!selection_->watch() && !is_framework_)
            module.resolver_constructors = methods_named(module.image, dynamic_resolver, ".ctor");
        traits.veto = core_library_veto(module.image, profiler_.runtime().get_runtime_information()->major);
    }
    if (is_framework_ && record.name == framework_core_library) {
        module.trust_setters = methods_named(module.image, app_domain_class, settles_trust);
        const bool only_forwards = module.image.names.tables().row_count(metadata::Table::method_def) == 0;
        if (module.trust_setters.empty() && !only_forwards) selection_->add_notice(trust_is_unknown);
        traits.veto = framework_core_library_veto();
    }
    traits.is_own = !is_part_of_dotnet(record, has_shared_framework_);
    module.traced = choose_methods(module.image, traits, *selection_);
}

// Precompiled code can hold a method of another module, and a ReJIT looks only into the modules that are loaded.
std::vector<uint32_t> Instrumenter::precompiled_inliners_in(ModuleId id) const {
    std::unique_lock lock(modules_mutex_);
    const auto earlier = modules_;
    lock.unlock();
    std::set<uint32_t> tokens;
    for (const auto& [home, module] : earlier) {
        if (module->is_collectible) continue;
        for (const uint32_t traced : module->traced) {
            const auto inliners =
                profiler_.runtime().enum_ngen_module_methods_inlining_this_method(id, {home, MethodDefToken{traced}});
            if (!inliners) return {};  // it has no precompiled code
            for (const ModuleMethod inliner : inliners->methods) {
                if (inliner.module == id) tokens.insert(Token(inliner.token).value());
            }
        }
    }
    return {tokens.begin(), tokens.end()};
}

void Instrumenter::request_edits(ModuleId id, const std::shared_ptr<Module>& module) {
    std::vector<ModuleMethod> methods;
    for (const auto* tokens : {&module->traced, &module->inliners, &module->api_links, &module->resolver_constructors,
                               &module->trust_setters, &module->task_runners}) {
        for (const uint32_t token : *tokens) methods.push_back({id, MethodDefToken{token}});
    }
    if (methods.empty()) return;
    {
        const std::lock_guard lock(modules_mutex_);
        modules_[id] = module;
    }
    const bool is_first = module->is_for_first_jit;
    const Status status =
        listen_for(is_first ? RewritingProfiler::first_jit_events : RewritingProfiler::rejit_events).and_then([&] {
            return is_first ? profiler_.rewrite_at_first_jit(methods) : profiler_.rejit(methods);
        });
    if (status) return;
    for (const ModuleMethod method : methods) not_rewritten(method, il::Outcome<>(status).problem());
}

std::shared_ptr<Instrumenter::Module> Instrumenter::find(ModuleId id) const {
    const std::lock_guard lock(modules_mutex_);
    const auto found = modules_.find(id);
    return found == modules_.end() ? nullptr : found->second;
}

il::Outcome<> Instrumenter::edit(MethodEditor& method) {
    const MethodDefToken token = method.method().token;
    const std::shared_ptr<Module> module = find(method.method().module);
    if (!module) return ok;
    if (has_token(module->api_links, token)) return return_api_table(method);
    if (has_token(module->task_runners, token)) return awaits_.add_probe(method);
    if (has_token(module->trust_setters, token)) return report_trust(method, profiler_.runtime());
    if (has_token(module->resolver_constructors, token)) {
        if (auto patched = offer_dynamic_methods(method); !patched) return patched;
    }
    if (!module->traces(token)) return ok;
    if (const auto& watch = module->selection->watch()) {
        const WatchedMethod* const watched = watched_method(module->image, Token(token).value(), watch->locals);
        if (!watched) return HResult::bad_metadata;
        return add_watch_probes(method, *watched, module->watch_calls_through(method.tokens(), is_framework_));
    }
    const auto id = probe_id_of(module->image, Token(token).value());
    if (!id) return HResult::bad_metadata;
    return add_probes(method, *id, module->calls_through(method.tokens(), is_framework_));
}

void Instrumenter::not_rewritten(ModuleMethod method, const il::Problem& problem) {
    const std::shared_ptr<Module> module = find(method.module);
    if (module && has_token(module->task_runners, method.token)) awaits_.note_problem(to_string(problem));
    if (!module || !module->selection) return;
    {
        const std::lock_guard lock(module->mutex);
        if (!module->refused.insert(method.token).second) return;
    }
    if (has_token(module->resolver_constructors, method.token)) {
        module->selection->add_notice("Dynamic methods are not traced on this runtime (" + to_string(problem) +
                                      "). Upgrade clrscope.");
    }
    if (has_token(module->trust_setters, method.token)) module->selection->add_notice(trust_is_unknown);
    if (!module->traces(method.token)) return;
    const std::string name = display_name_in(module->image, Token(method.token).value());
    module->selection->count_again_as(Skip::not_rewritable,
                                      {module->image.record->identity, Token(method.token).value()},
                                      name + ": " + to_string(problem));
}

}  // namespace clrscope::agent
