// The values of one call, in method_enter and method_leave.
#pragma once

#include <cstring>
#include <memory>
#include <optional>
#include <type_traits>
#include <vector>

#include "clrscope/mono/handles.h"

namespace clrscope::mono {

// The bytes of a variable: a number, a struct, an Object, or for `ref` and a struct's `this` a pointer. Good until the
// callback returns. If Mono made a copy, this frees it.
class Value {
public:
    Value() = default;

    // False if the variable does not exist, or this Mono cannot give it.
    explicit operator bool() const { return address() != nullptr; }
    const void* address() const { return held_ ? &*held_ : place_; }

    // T must be the variable's type: `as<std::int32_t>()`, `as<Object>()`.
    template <class T>
        requires std::is_trivially_copyable_v<T>
    std::optional<T> as() const {
        if (!*this) return std::nullopt;
        T value;
        std::memcpy(static_cast<void*>(&value), address(), sizeof value);
        return value;
    }

private:
    friend class CallContext;
    struct FreeBuffer {
        void operator()(void* buffer) const;
    };

    static Value at(const void* place);
    static Value copied_to(void* buffer);

    const void* place_ = nullptr;
    std::optional<std::uintptr_t> held_;  // it was in a register
    std::unique_ptr<void, FreeBuffer> buffer_;
};

class CallContext {
public:
    CallContext(Method method, void* raw) : method_(method), raw_(raw) {}

    // False unless the filter asked for it.
    explicit operator bool() const { return raw_ != nullptr; }

    Value get_this() const;
    // From 0, without `this`.
    Value argument(std::uint32_t position) const;
    // The quickest way, for a caller that knows the signature: the address of each variable, with `this` first. Null
    // where Mono can only make copies, as under its interpreter.
    const void* const* argument_addresses() const;
    // In method_leave.
    Value result() const;
    // In method_leave, by their numbers in the IL. Empty without enable_call_contexts(), and under the interpreter.
    std::vector<Value> locals() const;

private:
    struct Frame;
    struct Arity {
        bool has_this = false;
        std::uint32_t parameters = 0;
    };

    const Frame* compiled_frame() const;
    const Arity& arity() const;

    Method method_;
    void* raw_;
    mutable std::optional<Arity> arity_;
};

}  // namespace clrscope::mono
