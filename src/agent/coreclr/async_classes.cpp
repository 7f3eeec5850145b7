// Tells which async method a class in a chain of awaiters stands for, and teaches the probe the classes that it lacks.
#include "agent/coreclr/async_classes.h"

#include <algorithm>

#include "agent/coreclr/assemblies.h"
#include "agent/coreclr/async_probe.h"
#include "metadata/describe.h"

namespace clrscope::agent {
namespace {

// Past this they are forgotten and learnt again, which bounds the agent's memory.
constexpr size_t most_async_classes = 20'000;

}  // namespace

bool AsyncClasses::frames_of(const AwaitChain& chain, uint64_t epoch, std::vector<Id>& frames) {
    const auto held = tracking_.hold_classes();
    AwaitProbeState& probe = await_probe_state();
    if (std::exchange(epoch_, probe.epoch) != probe.epoch) forget_what_can_unload();
    if (classes_.size() > most_async_classes) {
        classes_.clear();
        unloadable_.clear();
    }

    frames.clear();
    for (const Address type : std::span(chain.classes).first(chain.length)) {
        auto known = classes_.find(type);
        if (known == classes_.end()) {
            if (epoch != epoch_) return false;
            known = classes_.emplace(type, learn(static_cast<ClassId>(type))).first;
            if (can_unload(static_cast<ClassId>(type))) unloadable_.push_back(type);
        }
        Class& found = known->second;
        if (found.path && std::exchange(found.taught_at, epoch_) != epoch_ && !probe.sources.add(type, found.path))
            tracking_.note_problem("the agent has no room for some async iterators or pooled methods");
        frames.push_back(found.frame);
    }
    return true;
}

void AsyncClasses::forget_everything() {
    classes_.clear();
    unloadable_.clear();
    modules_.clear();
}

void AsyncClasses::forget_what_can_unload() {
    for (const Address type : std::exchange(unloadable_, {})) classes_.erase(type);
    modules_.clear();
}

AsyncClasses::Class AsyncClasses::learn(ClassId type) {
    const AsyncLibrary& library = *tracking_.library();
    const auto box = runtime_.get_class_id_info2(type);
    if (!box || box->module != library.module || box->type_arguments.empty()) return {};
    const bool is_pooled = box->token == library.pooled_box.type, is_debug = box->token == library.debug_task_box;
    if (!is_pooled && !is_debug && box->token != library.task_box.type) return {};

    const ClassId machine = box->type_arguments.back();
    const auto definition = runtime_.get_class_id_info2(machine);
    if (!definition) return {};
    Class learnt;
    learnt.frame = define_frame(*definition);
    if (!is_pooled) {
        learnt.path = path_in_iterator(is_debug ? box->parent : type, machine, *definition);
    } else if (const auto source = offset_of_field(runtime_, box->parent, library.pooled_box.field)) {
        learnt.path.awaiter = *source + library.awaiter_in_source;
    }
    return learnt;
}

// Nothing awaits an async iterator's task. Its consumer awaits a ValueTask, whose source is in the state machine.
SourcePath AsyncClasses::path_in_iterator(ClassId box, ClassId machine, const ClassIdInfo2& definition) {
    const auto& image = module_of(definition.module).image;
    const bool is_struct = runtime_.get_box_class_layout(machine).has_value();
    if (!image || is_struct) return {};
    const AsyncLibrary& library = *tracking_.library();
    const auto holder = offset_of_field(runtime_, box, library.task_box.field);
    for (const auto& [field, offset] : runtime_.get_class_layout(machine).value_or({}).fields) {
        const auto name = image->names.tables().string(metadata::columns::field_name, Token(field).row());
        if (holder && name == "<>v__promiseOfValueOrEnd") return {*holder, offset + library.awaiter_in_source};
    }
    return {};
}

Id AsyncClasses::define_frame(const ClassIdInfo2& machine) {
    Module& module = module_of(machine.module);
    if (!module.image) return 0;
    const auto steps = module.image->names.methods_named(Token(machine.token).value(), "MoveNext");
    if (steps.empty()) return 0;
    const auto description = metadata::describe_method(module.image->names, steps.front());
    if (!description) return 0;
    if (module.id == 0) module.id = definitions_.define(*module.image->record);
    const Id method = definitions_.define(recording::MethodRecord{module.id, steps.front(), *description});
    return definitions_.define(recording::FrameRecord{recording::FrameKind::managed, method});
}

// A class dies with its module, or with that of any type argument. What cannot be told counts as mortal.
bool AsyncClasses::can_unload(ClassId type, int depth) const {
    constexpr int deepest_argument = 6;
    const auto info = runtime_.get_class_id_info2(type);
    if (!info || depth > deepest_argument) return true;
    const auto module = runtime_.get_module_info2(info->module);
    return !module || has_flags(module->flags, ModuleFlags::collectible) ||
           std::ranges::any_of(info->type_arguments, [&](ClassId argument) { return can_unload(argument, depth + 1); });
}

AsyncClasses::Module& AsyncClasses::module_of(ModuleId id) {
    const auto [entry, is_new] = modules_.try_emplace(id);
    if (!is_new) return entry->second;
    if (const auto info = runtime_.get_module_info2(id)) entry->second.image = image_of(*info);
    return entry->second;
}

}  // namespace clrscope::agent
