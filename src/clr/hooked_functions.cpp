// Remembers an author's choice for as long as the function's id means that function.
#include "clr/hooked_functions.h"

namespace clrscope::clr {
namespace {

ModuleId module_unless_generic(const Runtime& runtime, FunctionId function) {
    const Result<FunctionInfo2> info = runtime.get_function_info2(function);
    if (!info || !info->type_arguments.empty() || info->class_id == ClassId{}) return {};
    const Result<ClassIdInfo2> owner = runtime.get_class_id_info2(info->class_id);
    return owner && owner->type_arguments.empty() ? info->module : ModuleId{};
}

}  // namespace

const HookedFunction* HookedFunctions::find(detail::HookingProfilerBase& profiler, FunctionId function,
                                            FunctionRef<std::shared_ptr<void>()> choose) {
    {
        const std::lock_guard lock(mutex_);
        if (const auto known = answers_.find(function); known != answers_.end()) return known->second.hooked;
    }
    const std::shared_ptr<void> value = choose();
    const ModuleId module = module_unless_generic(profiler.runtime(), function);

    const std::lock_guard lock(mutex_);
    const auto [answer, is_new] = answers_.try_emplace(function, Answer{nullptr, module});
    if (is_new && value) answer->second.hooked = &hooked_.emplace_back(HookedFunction{&profiler, function, value});
    return answer->second.hooked;
}

void HookedFunctions::forget(ModuleId unloading) {
    const std::lock_guard lock(mutex_);
    std::erase_if(answers_, [&](const auto& entry) {
        return entry.second.module == unloading || entry.second.module == ModuleId{};
    });
}

}  // namespace clrscope::clr
