// The class factory behind DllGetClassObject.
#include <new>

#include "clr/barrier.h"
#include "clr/callback_object.h"
#include "clr/counted_object.h"
#include "clrscope/entry_point.h"

namespace clrscope::detail {
namespace {

struct ClassFactory : clr::CountedObject<ClassFactory, com::IClassFactory> {
    ClassFactory(const com::IClassFactory& slots, const ProfilerClass& of) : CountedObject(slots), declared(of) {}

    ProfilerClass declared;
};

HResult CLRSCOPE_CALL create_profiler(com::Object* self, com::Object* outer, const Guid* iid,
                                      com::Object** out) noexcept {
    if (!out) return HResult::pointer;
    *out = nullptr;
    if (outer) return HResult::no_aggregation;
    try {
        return (new CallbackObject(static_cast<ClassFactory*>(self)->declared))->hand_over(iid, out);
    } catch (...) {
        return clr::report_exception("the profiler's constructor");
    }
}

// The runtime decides when to unload the library, and never asks.
HResult CLRSCOPE_CALL ignore_server_lock(com::Object*, Bool) noexcept { return HResult::ok; }

constexpr com::IClassFactory factory_slots = [] {
    com::IClassFactory slots{};
    ClassFactory::fill_unknown(slots);
    slots.create_instance = create_profiler;
    slots.lock_server = ignore_server_lock;
    return slots;
}();

}  // namespace

HResult get_class_object(const ProfilerClass& declared, const Guid* wanted, const Guid* iid,
                         com::Object** factory) noexcept {
    if (!wanted || !factory) return HResult::pointer;
    *factory = nullptr;
    if (*wanted != declared.id) return HResult::class_not_available;
    auto* made = new (std::nothrow) ClassFactory(factory_slots, declared);
    return made ? made->hand_over(iid, factory) : HResult::out_of_memory;
}

}  // namespace clrscope::detail
