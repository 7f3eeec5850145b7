// Rewrites CoreCLR's methods for the length of a run. It uses ReJIT, which can be undone, wherever the runtime has it.
#include "agent/coreclr/instrumenter.h"

#include <algorithm>
#include <thread>

#include "agent/coreclr/assemblies.h"
#include "agent/coreclr/core_library.h"
#include "agent/coreclr/dynamic_resolver.h"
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
    std::vector<uint32_t> traced;  // in order
    std::vector<uint32_t> inliners;
    std::vector<uint32_t> api_links;
    std::vector<uint32_t> resolver_constructors;

    std::mutex mutex;
    std::optional<ProbeCalls> probe_calls;
    std::optional<WatchCalls> watch_calls;
    std::set<MethodDefToken> refused;

    bool traces(MethodDefToken token) const { return std::ranges::binary_search(traced, Token(token).value()); }

    // Once for a module, as each new token is a search through its table.
    ProbeCalls calls_through(const ModuleTokens& tokens) {
        const std::lock_guard lock(mutex);
        if (!probe_calls) {
            probe_calls = {tokens.native_call(&enter_probe, Transition::suppressed).value(),
                           tokens.native_call(&leave_probe, Transition::suppressed).value(),
                           tokens.native_call(&leave_probe, Transition::none).value()};
        }
        return *probe_calls;
    }

    const WatchCalls& watch_calls_through(const ModuleTokens& tokens) {
        const std::lock_guard lock(mutex);
        if (!watch_calls) watch_calls = WatchCalls::through(tokens);
        return *watch_calls;
    }
};

Status Instrumenter::listen_for(EventMask events) const {
    const Runtime& runtime = profiler_.runtime();
    return runtime.get_event_mask2().and_then(
        [&](EventMasks masks) { return runtime.set_event_mask2(masks.low | events, masks.high); });
}

Expected<> Instrumenter::start(std::shared_ptr<Selection> selection, const std::function<bool()>& should_end) {
    std::unique_lock lock(choosing_);
    const EventMask for_trace = RewritingProfiler::rejit_events | EventMask::monitor_threads;
    if (const Status status = listen_for(selection ? for_trace : EventMask::monitor_module_loads); !status) {
        return fail("the runtime does not let the agent rewrite methods: " + to_string(status.error()),
                    "Check that no other profiler is loaded in the program, or sample it with clrscope record.");
    }
    // The runtime refuses these after an attach.
    can_edit_at_first_jit_ = selection && listen_for(RewritingProfiler::first_jit_events);
    is_on_ = true;
    open_api_for_recording();
    selection_ = std::move(selection);
    if (selection_ && !selection_->watch()) set_dynamic_method_selection(selection_);

    hold_inlining_if_needed();
    catch_up(lock, should_end);
    holds_inlining_ = false;
    return {};
}

// .NET 8 deadlocks if a method's ReJIT is requested while the JIT is inlining it (dotnet/runtime#97771).
void Instrumenter::hold_inlining_if_needed() {
    const bool is_attached = !can_edit_at_first_jit_;
    if (!selection_ || !is_attached || profiler_.runtime().get_runtime_information()->major != 8) return;
    holds_inlining_ = true;
    // Nothing tells when those that began before the agent listened are done.
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
}

void Instrumenter::catch_up(std::unique_lock<std::mutex>& lock, const std::function<bool()>& should_end) {
    std::vector<ModuleId> loaded;
    if (const auto modules = profiler_.runtime().enum_modules()) loaded.assign(modules->begin(), modules->end());
    waiting_.insert(loaded.begin(), loaded.end());
    // In the runtime's order, where the core library is first. Between two, the program may load and unload others.
    is_catching_up_ = true;
    for (const ModuleId id : loaded) {
        if (should_end()) return;
        if (waiting_.contains(id)) take_up(id, false);
        lock.unlock();
        std::this_thread::yield();
        lock.lock();
    }
    is_catching_up_ = false;
    for (const ModuleId id : std::set(waiting_)) take_up(id, false);
}

void Instrumenter::stop(bool restores_code) {
    const std::lock_guard lock(choosing_);
    if (!std::exchange(is_on_, false)) return;
    set_dynamic_method_selection(nullptr);
    selection_.reset();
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
    static_cast<void>(profiler_.runtime().set_event_mask2(EventMask::none));
}

void Instrumenter::module_loaded(ModuleId id) {
    const std::lock_guard lock(choosing_);
    if (!is_on_) return;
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
    const recording::ModuleRecord& record = *module->image.record;
    module->is_collectible = has_flags(info->flags, ModuleFlags::collectible);
    const bool is_editable = !module->is_collectible || (is_loading && can_edit_at_first_jit_);
    if (record.name == api_assembly) {
        if (is_editable) module->api_links = methods_named(module->image, "ClrScope.Agent", "Table");
    } else if (selection_) {
        AssemblyTraits traits{.obstacle = is_editable ? std::nullopt : std::optional(Skip::collectible)};
        if (record.name == core_library) {
            has_shared_framework_ = is_in_shared_framework(record);
            if (!selection_->watch())
                module->resolver_constructors = methods_named(module->image, dynamic_resolver, ".ctor");
            traits.veto = core_library_veto(module->image, profiler_.runtime().get_runtime_information()->major);
        }
        traits.is_own = !is_part_of_dotnet(record, has_shared_framework_);
        module->traced = choose_methods(module->image, traits, *selection_);
    }
    if (is_loading && !module->is_collectible) module->inliners = precompiled_inliners_in(id);
    request_edits(id, module);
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
    for (const auto* tokens :
         {&module->traced, &module->inliners, &module->api_links, &module->resolver_constructors}) {
        for (const uint32_t token : *tokens) methods.push_back({id, MethodDefToken{token}});
    }
    if (methods.empty()) return;
    {
        const std::lock_guard lock(modules_mutex_);
        modules_[id] = module;
    }
    const Status status =
        module->is_collectible
            ? profiler_.rewrite_at_first_jit(methods)
            : listen_for(RewritingProfiler::rejit_events).and_then([&] { return profiler_.rejit(methods); });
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
    if (has_token(module->resolver_constructors, token)) {
        if (auto patched = offer_dynamic_methods(method); !patched) return patched;
    }
    if (!module->traces(token)) return ok;
    if (const auto& watch = module->selection->watch()) {
        const WatchedMethod* const watched = watched_method(module->image, Token(token).value(), watch->locals);
        if (!watched) return HResult::bad_metadata;
        return add_watch_probes(method, *watched, module->watch_calls_through(method.tokens()));
    }
    const auto id = probe_id_of(module->image, Token(token).value());
    if (!id) return HResult::bad_metadata;
    return add_probes(method, *id, module->calls_through(method.tokens()));
}

void Instrumenter::not_rewritten(ModuleMethod method, const il::Problem& problem) {
    const std::shared_ptr<Module> module = find(method.module);
    if (!module || !module->selection) return;
    {
        const std::lock_guard lock(module->mutex);
        if (!module->refused.insert(method.token).second) return;
    }
    if (has_token(module->resolver_constructors, method.token)) {
        module->selection->add_notice("Dynamic methods are not traced on this runtime (" + to_string(problem) +
                                      "). Upgrade clrscope.");
    }
    if (!module->traces(method.token)) return;
    const std::string name = display_name_in(module->image, Token(method.token).value());
    module->selection->count_again_as(Skip::not_rewritable, name + ": " + to_string(problem));
}

}  // namespace clrscope::agent
