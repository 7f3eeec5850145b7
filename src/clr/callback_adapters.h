// The callbacks whose arguments change shape on the way to a Profiler: lists, text, objects and answers.
#pragma once

#include "clr/callback_object.h"
#include "clrscope/text.h"

namespace clrscope::clr::adapt {

using com::U32;
using Target = detail::CallbackObject;

// The runtime does not always set an answer beforehand, or look at the code afterwards, so a failure answers too.
template <class Ask>
Status answer(Bool* out, bool on_failure, Ask ask) {
    *out = Bool{on_failure};
    const Result<bool> given = ask();
    *out = Bool{given.value_or(on_failure)};
    return given.status();
}

inline Status initialize(Target& to, com::Object* info) {
    return to.accept_runtime(info).and_then([&] { return to.profiler->initialize(to.profiler->runtime()); });
}

inline Status initialize_for_attach(Target& to, com::Object* info, const void* data, U32 size) {
    return to.accept_runtime(info).and_then([&] {
        return to.profiler->initialize_for_attach(to.profiler->runtime(),
                                                  {static_cast<const std::uint8_t*>(data), size});
    });
}

inline Status load_as_notification_only(Target& to, Bool* only) {
    return answer(only, false, [&] { return to.profiler->load_as_notification_only(); });
}

inline Status jit_cached_function_search_started(Target& to, FunctionId function, Bool* use) {
    return answer(use, true, [&] { return to.profiler->jit_cached_function_search_started(function); });
}

inline Status jit_inlining(Target& to, FunctionId caller, FunctionId callee, Bool* should_inline) {
    return answer(should_inline, true, [&] { return to.profiler->jit_inlining(caller, callee); });
}

inline Status dynamic_method_jit_compilation_started(Target& to, FunctionId function, Bool is_safe_to_block,
                                                     const std::uint8_t* il, U32 size) {
    return to.profiler->dynamic_method_jit_compilation_started(function, is_true(is_safe_to_block), {il, size});
}

inline Status get_rejit_parameters(Target& to, ModuleId module, MethodDefToken method, com::Object* control) {
    return to.profiler->get_rejit_parameters(module, method,
                                             FunctionControl(ComPtr<com::ICorProfilerFunctionControl>::share(control)));
}

inline Status get_assembly_references(Target& to, const char16_t* path, com::Object* provider) {
    return to.profiler->get_assembly_references(
        to_utf8(path ? path : u""),
        AssemblyReferenceProvider(ComPtr<com::ICorProfilerAssemblyReferenceProvider>::share(provider)));
}

// The name has no terminator, and is null when the program clears it.
inline Status thread_name_changed(Target& to, ThreadId thread, U32 length, const char16_t* name) {
    if (!to.reads_thread_names) return ok;
    return to.profiler->thread_name_changed(thread, name ? to_utf8({name, length}) : std::string());
}

inline Status garbage_collection_started(Target& to, std::int32_t count, const Bool* collected, GcReason reason) {
    return to.profiler->garbage_collection_started({collected, static_cast<std::size_t>(count)}, reason);
}

inline Status moved_references(Target& to, U32 count, const ObjectId* before, const ObjectId* after,
                               const U32* lengths) {
    return to.profiler->moved_references({before, count}, {after, count}, {lengths, count});
}

inline Status moved_references2(Target& to, U32 count, const ObjectId* before, const ObjectId* after,
                                const std::size_t* lengths) {
    return to.profiler->moved_references2({before, count}, {after, count}, {lengths, count});
}

inline Status surviving_references(Target& to, U32 count, const ObjectId* starts, const U32* lengths) {
    return to.profiler->surviving_references({starts, count}, {lengths, count});
}

inline Status surviving_references2(Target& to, U32 count, const ObjectId* starts, const std::size_t* lengths) {
    return to.profiler->surviving_references2({starts, count}, {lengths, count});
}

inline Status objects_allocated_by_class(Target& to, U32 count, const ClassId* classes, const U32* objects) {
    return to.profiler->objects_allocated_by_class({classes, count}, {objects, count});
}

inline Status object_references(Target& to, ObjectId object, ClassId class_id, U32 count, const ObjectId* references) {
    return to.profiler->object_references(object, class_id, {references, count});
}

inline Status root_references(Target& to, U32 count, const ObjectId* roots) {
    return to.profiler->root_references({roots, count});
}

inline Status root_references2(Target& to, U32 count, const ObjectId* roots, const GcRootKind* kinds,
                               const GcRootFlags* flags, const std::uintptr_t* ids) {
    return to.profiler->root_references2({roots, count}, {kinds, count}, {flags, count}, {ids, count});
}

inline Status conditional_weak_table_element_references(Target& to, U32 count, const ObjectId* keys,
                                                        const ObjectId* values, const GcHandleId* handles) {
    return to.profiler->conditional_weak_table_element_references({keys, count}, {values, count}, {handles, count});
}

inline Status com_classic_vtable_created(Target& to, ClassId class_id, const Guid* iid, void* vtable, U32 slots) {
    return to.profiler->com_classic_vtable_created(class_id, *iid, vtable, slots);
}

inline Status com_classic_vtable_destroyed(Target& to, ClassId class_id, const Guid* iid, void* vtable) {
    return to.profiler->com_classic_vtable_destroyed(class_id, *iid, vtable);
}

inline Status event_pipe_event_delivered(Target& to, EventPipeProviderId provider, U32 id, U32 version,
                                         U32 metadata_size, const std::uint8_t* metadata, U32 data_size,
                                         const std::uint8_t* data, const Guid* activity, const Guid* related_activity,
                                         ThreadId thread, U32 depth, const Address* stack) {
    return to.profiler->event_pipe_event_delivered({provider,
                                                    id,
                                                    version,
                                                    {metadata, metadata_size},
                                                    {data, data_size},
                                                    activity,
                                                    related_activity,
                                                    thread,
                                                    {stack, depth}});
}

}  // namespace clrscope::clr::adapt
