// What a RewritingProfiler remembers: which methods are chosen, and what has been done to them.
#include "clr/chosen_methods.h"

namespace clrscope::clr {

void ChosenMethods::choose_for_first_jit(ModuleId whole_module) {
    const std::lock_guard held(lock_);
    whole_modules_.insert(whole_module);
}

void ChosenMethods::choose_for_first_jit(std::span<const ModuleMethod> methods,
                                         std::span<const ModuleMethod> inliners) {
    const std::lock_guard held(lock_);
    for (const ModuleMethod method : methods) first_jit_.try_emplace(method);
    stale_inliners_.insert(inliners.begin(), inliners.end());
}

bool ChosenMethods::is_for_first_jit(ModuleMethod method) const {
    const std::lock_guard held(lock_);
    return whole_modules_.contains(method.module) || first_jit_.contains(method);
}

std::shared_ptr<FirstJit> ChosenMethods::first_jit_of(ModuleMethod method) {
    if (!is_for_first_jit(method)) return nullptr;
    const std::lock_guard held(lock_);
    std::shared_ptr<FirstJit>& state = first_jit_[method];
    if (!state) state = std::make_shared<FirstJit>();
    return state;
}

bool ChosenMethods::has_stale_code(ModuleMethod method) const {
    if (is_for_first_jit(method)) return true;
    const std::lock_guard held(lock_);
    return stale_inliners_.contains(method);
}

std::vector<ModuleMethod> ChosenMethods::choose_for_rejit(std::span<const ModuleMethod> methods) {
    const std::lock_guard held(lock_);
    std::vector<ModuleMethod> added;
    for (const ModuleMethod method : methods) {
        if (rejit_.insert(method).second) added.push_back(method);
    }
    return added;
}

std::vector<ModuleMethod> ChosenMethods::drop_from_rejit(std::span<const ModuleMethod> methods) {
    const std::lock_guard held(lock_);
    std::vector<ModuleMethod> dropped;
    for (const ModuleMethod method : methods) {
        if (rejit_.erase(method) != 0) dropped.push_back(method);
    }
    return dropped;
}

bool ChosenMethods::is_for_rejit(ModuleMethod method) const {
    const std::lock_guard held(lock_);
    return rejit_.contains(method);
}

std::vector<ModuleMethod> ChosenMethods::all_for_rejit() const {
    const std::lock_guard held(lock_);
    return {rejit_.begin(), rejit_.end()};
}

void ChosenMethods::add_recompiled(ModuleMethod method) {
    const std::lock_guard held(lock_);
    recompiled_.insert(method);
}

std::vector<ModuleMethod> ChosenMethods::take_recompiled() {
    const std::lock_guard held(lock_);
    std::vector<ModuleMethod> all(recompiled_.begin(), recompiled_.end());
    recompiled_.clear();
    return all;
}

void ChosenMethods::forget_rejit(ModuleMethod method) {
    const std::lock_guard held(lock_);
    rejit_.erase(method);
    recompiled_.erase(method);
}

void ChosenMethods::forget(ModuleId module) {
    const auto erase_from = [&](auto& methods) {
        methods.erase(methods.lower_bound({module, MethodDefToken{0}}),
                      methods.upper_bound({module, MethodDefToken{UINT32_MAX}}));
    };
    const std::lock_guard held(lock_);
    whole_modules_.erase(module);
    erase_from(first_jit_);
    erase_from(stale_inliners_);
    erase_from(rejit_);
    erase_from(recompiled_);
}

}  // namespace clrscope::clr
