// Rewrites methods for a run: probes in those that a trace or a watch wants or that resume async methods, and the
// table of the managed API in the ClrScope assembly.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>

#include "agent/coreclr/async_tracking.h"
#include "agent/coreclr/inlining_gate.h"
#include "agent/coreclr/runtime_kind.h"
#include "agent/tracing/assembly_choice.h"
#include "clrscope/rewriting_profiler.h"

namespace clrscope::agent {

class Instrumenter {
public:
    explicit Instrumenter(RewritingProfiler& profiler) : profiler_(profiler) {}

    // On .NET Framework, which can rewrite a method only before its first call. It comes in Initialize, and `start`
    // then takes over what has been chosen.
    Status start_with_program(std::shared_ptr<Selection> selection);
    // Without a selection it serves only the managed API.
    Expected<> start(std::shared_ptr<Selection> selection, const std::function<bool()>& should_end);
    void stop(bool restores_code);
    // Start it first, for a run to have its probe.
    AwaitTracking& awaits() { return awaits_; }

    // The profiler's callbacks.
    void module_loaded(ModuleId id);
    void module_unloading(ModuleId id);
    InliningGate& inlining() { return inlining_; }
    il::Outcome<> edit(MethodEditor& method);
    void not_rewritten(ModuleMethod method, const il::Problem& problem);

private:
    struct Module;

    Status listen_for(EventMask events) const;
    void take_over(const std::shared_ptr<Selection>& selection);
    bool could_deadlock_with_inlining() const;
    bool catch_up(std::unique_lock<std::mutex>& lock, const std::function<bool()>& should_end);
    void take_up(ModuleId id, bool is_loading);
    bool can_edit(const Module& module, bool is_loading);
    void choose_in(Module& module, bool is_editable);
    std::vector<uint32_t> precompiled_inliners_in(ModuleId id) const;
    void request_edits(ModuleId id, const std::shared_ptr<Module>& module);
    std::shared_ptr<Module> find(ModuleId id) const;

    RewritingProfiler& profiler_;
    const bool is_framework_ = is_framework(profiler_.runtime());
    InliningGate inlining_;
    AwaitTracking awaits_{profiler_.runtime()};

    // Held while a module is looked into, so that it cannot unload meanwhile.
    std::mutex choosing_;
    bool is_on_ = false;
    bool is_catching_up_ = false;
    bool can_edit_at_first_jit_ = false;
    bool has_shared_framework_ = true;
    bool has_told_of_sandbox_ = false;
    std::shared_ptr<Selection> selection_;
    std::set<ModuleId> waiting_;
    std::set<ModuleId> seen_;

    mutable std::mutex modules_mutex_;  // never held over a call to the runtime
    std::map<ModuleId, std::shared_ptr<Module>> modules_;
};

}  // namespace clrscope::agent
