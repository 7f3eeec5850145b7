// IUnknown for the objects that the library hands to the runtime.
#pragma once

#include <atomic>

#include "clrscope/com/unknown.h"

namespace clrscope::clr {

// `Derived` is made with new, starts with one reference, and has a table that serves all of `Interfaces`.
template <class Derived, class... Interfaces>
struct CountedObject : com::Object {
    static constexpr void fill_unknown(com::IUnknown& slots) {
        slots.query_interface = query_interface;
        slots.add_ref = add_ref;
        slots.release = release;
    }

    // Trades the first reference for one of the interface asked for.
    HResult hand_over(const Guid* iid, com::Object** out) noexcept {
        const HResult code = query_interface(this, iid, out);
        release(this);
        return code;
    }

private:
    friend Derived;
    explicit CountedObject(const com::IUnknown& slots) : com::Object{&slots} {}

    static HResult CLRSCOPE_CALL query_interface(com::Object* self, const Guid* iid, com::Object** out) noexcept {
        if (!iid || !out) return HResult::pointer;
        *out = nullptr;
        if (*iid != com::IUnknown::iid && ((*iid != Interfaces::iid) && ...)) return HResult::no_interface;
        add_ref(self);
        *out = self;
        return HResult::ok;
    }

    static com::U32 CLRSCOPE_CALL add_ref(com::Object* self) noexcept {
        return ++static_cast<CountedObject*>(self)->references_;
    }

    static com::U32 CLRSCOPE_CALL release(com::Object* self) noexcept {
        const com::U32 left = --static_cast<CountedObject*>(self)->references_;
        if (left == 0) delete static_cast<Derived*>(self);
        return left;
    }

    std::atomic<com::U32> references_ = 1;
};

}  // namespace clrscope::clr
