// How a COM interface is declared and called here, and the two that every component has.
//
// An interface is its table of functions: a member a slot, in slot order, after the slots of its base. Tables, unlike
// virtual functions, make no claim that the runtime's objects are C++ objects of our types.
#pragma once

#include <cstdint>

#include "clrscope/guid.h"
#include "clrscope/hresult.h"

#if defined(_WIN32) && (defined(_M_IX86) || defined(__i386__))
#define CLRSCOPE_CALL __stdcall
#else
#define CLRSCOPE_CALL
#endif

namespace clrscope {

// The runtime's BOOL. Any value but zero is true.
enum class Bool : std::int32_t {};

constexpr bool is_true(Bool value) { return value != Bool{}; }

namespace com {

// ULONG, ULONG32, UINT and DWORD are 32 bits wide on every system.
using U32 = std::uint32_t;

struct IUnknown;

struct Object {
    const IUnknown* table;
};

// An object whose table is known to be at least an `Interface`.
template <class Interface>
struct ObjectOf : Object {};

template <class Returned, class... Parameters>
using MethodReturning = Returned(CLRSCOPE_CALL*)(Object* self, Parameters...);

template <class... Parameters>
using Method = MethodReturning<HResult, Parameters...>;

struct IUnknown {
    static constexpr Guid iid{"00000000-0000-0000-C000-000000000046"};
    Method<const Guid*, Object**> query_interface;
    MethodReturning<U32> add_ref;
    MethodReturning<U32> release;
};

struct IClassFactory : IUnknown {
    static constexpr Guid iid{"00000001-0000-0000-C000-000000000046"};
    Method<Object*, const Guid*, Object**> create_instance;
    Method<Bool> lock_server;
};

// The caller vouches that `object` implements `Interface`.
template <class Interface, class Slot, class... Arguments>
auto call(Object* object, Slot Interface::* slot, Arguments... arguments) {
    return (static_cast<const Interface*>(object->table)->*slot)(object, arguments...);
}

}  // namespace com
}  // namespace clrscope
