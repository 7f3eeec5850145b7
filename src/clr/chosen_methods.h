// What a RewritingProfiler remembers: which methods are chosen, and what has been done to them.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <vector>

#include "clrscope/profiling_types.h"

namespace clrscope::clr {

// Of a method that is chosen for its first JIT.
struct FirstJit {
    std::mutex editing;  // another instantiation must not be compiled until the body is in place
    bool is_done = false;
    Blob original;  // kept, since the runtime forgets it once the body is replaced
};

// Safe on any thread.
class ChosenMethods {
public:
    void choose_for_first_jit(ModuleId whole_module);
    void choose_for_first_jit(std::span<const ModuleMethod> methods, std::span<const ModuleMethod> inliners);
    bool is_for_first_jit(ModuleMethod method) const;
    // Null unless it is.
    std::shared_ptr<FirstJit> first_jit_of(ModuleMethod method);
    // Whether its precompiled code holds the old body of a method that is for its first JIT.
    bool has_stale_code(ModuleMethod method) const;

    // Each gives those of the methods for which it made a difference.
    std::vector<ModuleMethod> choose_for_rejit(std::span<const ModuleMethod> methods);
    std::vector<ModuleMethod> drop_from_rejit(std::span<const ModuleMethod> methods);
    bool is_for_rejit(ModuleMethod method) const;
    std::vector<ModuleMethod> all_for_rejit() const;

    // Those that a ReJIT has taken from their first native code, chosen or not.
    void add_recompiled(ModuleMethod method);
    std::vector<ModuleMethod> take_recompiled();

    void forget_rejit(ModuleMethod method);
    void forget(ModuleId module);

    // Held over a request to the runtime, so that requests keep their order and no module unloads under one.
    std::mutex requesting;

private:
    mutable std::mutex lock_;  // never held over a call to the runtime or the author
    std::set<ModuleId> whole_modules_;
    std::map<ModuleMethod, std::shared_ptr<FirstJit>> first_jit_;  // null until the method is compiled
    std::set<ModuleMethod> stale_inliners_;
    std::set<ModuleMethod> rejit_;
    std::set<ModuleMethod> recompiled_;
};

}  // namespace clrscope::clr
