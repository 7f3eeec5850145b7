// A counted reference to one of the runtime's COM objects.
#pragma once

#include <type_traits>
#include <utility>

#include "clrscope/com/unknown.h"
#include "clrscope/result.h"

namespace clrscope {

template <class Interface>
class ComPtr {
public:
    ComPtr() = default;
    ComPtr(const ComPtr& other) noexcept : object_(other.object_) {
        if (object_) com::call(object_, &com::IUnknown::add_ref);
    }
    ComPtr(ComPtr&& other) noexcept : object_(other.detach()) {}
    ComPtr& operator=(ComPtr other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }
    ~ComPtr() {
        if (object_) com::call(object_, &com::IUnknown::release);
    }

    // Takes over a reference that the caller owns, as an out-parameter gives.
    static ComPtr adopt(com::Object* object) noexcept {
        ComPtr pointer;
        pointer.object_ = object;
        return pointer;
    }

    // Adds a reference to an object that is only lent, as a callback's argument is.
    static ComPtr share(com::Object* object) noexcept {
        if (object) com::call(object, &com::IUnknown::add_ref);
        return adopt(object);
    }

    com::Object* get() const noexcept { return object_; }
    explicit operator bool() const noexcept { return object_ != nullptr; }

    // Hands the reference to the caller.
    [[nodiscard]] com::Object* detach() noexcept { return std::exchange(object_, nullptr); }

    template <class Other>
    Result<ComPtr<Other>> query_interface() const {
        if (!object_) return HResult::pointer;
        com::Object* found = nullptr;
        const HResult code = com::call(object_, &com::IUnknown::query_interface, &Other::iid, &found);
        if (failed(code)) return code;
        return ComPtr<Other>::adopt(found);
    }

    // Calls a slot as it is declared. The pointer must not be empty.
    template <class Base, class Slot, class... Arguments>
    auto call(Slot Base::* slot, Arguments... arguments) const {
        static_assert(std::is_base_of_v<Base, Interface>, "the slot belongs to another interface");
        return com::call(object_, slot, arguments...);
    }

    bool operator==(const ComPtr&) const = default;

private:
    com::Object* object_ = nullptr;
};

}  // namespace clrscope
