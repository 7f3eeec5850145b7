// Mono's objects, each a type of its own. They are pointers: free to copy, and good until Mono unloads what they name.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "clrscope/ids.h"
#include "clrscope/metadata_types.h"
#include "clrscope/tokens.h"

namespace clrscope::mono {

// Ask nothing of a null handle, and ask only on a thread that Mono knows: in a callback, or under a ToolThread.
class Handle {
public:
    Handle() = default;
    explicit Handle(void* raw) : raw_(raw) {}

    explicit operator bool() const { return raw_ != nullptr; }
    // For Mono's own functions.
    void* raw() const { return raw_; }

private:
    void* raw_ = nullptr;
};

template <std::derived_from<Handle> Same>
bool operator==(Same left, Same right) {
    return left.raw() == right.raw();
}

// Mono's number for a thread, which on Linux is its pthread_t.
enum class ThreadId : std::uintptr_t {};

class Class;
class Domain;
class Method;

class Image : public Handle {
public:
    using Handle::Handle;

    std::string_view name() const;
    // For an image that was loaded from bytes, a name that Mono makes up.
    std::string_view path() const;
    // Made by Reflection.Emit.
    bool is_dynamic() const;
    // The PE file in memory. Empty for a dynamic image.
    Blob bytes() const;
};

class Assembly : public Handle {
public:
    using Handle::Handle;

    Image image() const;
};

class Type : public Handle {
public:
    using Handle::Handle;

    // Of what it refers to, if it is by reference.
    ElementType element() const;
    bool is_by_ref() const;
    Class get_class() const;
    // "System.Collections.Generic.List<System.Int32>", "Shop.Cart.Line&"
    std::string name() const;
};

class Field : public Handle {
public:
    using Handle::Handle;

    std::string_view name() const;
    Type type() const;
    bool is_static() const;
    // From the start of an object, so in a value type that of its box.
    std::uint32_t offset() const;
};

class Class : public Handle {
public:
    using Handle::Handle;

    std::string_view name() const;
    // Empty for a nested class.
    std::string_view name_space() const;
    Image image() const;
    Token token() const;
    Type type() const;
    // Each is null if there is none.
    Class parent() const;
    Class enclosing() const;
    Class array_element() const;
    Method find_method(const char* name, int parameter_count) const;
    bool is_value_type() const;
    // Of a value type, without a box.
    std::uint32_t value_size() const;
    // Its own, not those that it inherits.
    std::vector<Field> fields() const;
};

class Method : public Handle {
public:
    using Handle::Handle;

    std::string_view name() const;
    // "Shop.Cart:Add (int,string)", and "(wrapper dynamic-method) object:NAME (int)" for what Mono generates.
    std::string full_name() const;
    Class get_class() const;
    // Nil for a wrapper and for a dynamic method.
    Token token() const;
    bool has_this() const;
    std::vector<Type> parameters() const;
    // Empty for a parameter without one.
    std::vector<std::string> parameter_names() const;
    Type result() const;
    // Both are empty for a method without a body.
    std::vector<Type> locals() const;
    std::vector<std::uint8_t> il() const;
    // If not, as under [SkipLocalsInit], a local that was never assigned holds anything.
    bool zeroes_locals() const;
};

// A class in one application domain, with its static fields. An object's first word points at one.
class VTable : public Handle {
public:
    using Handle::Handle;

    Class get_class() const;
    Domain domain() const;
    // `value` points at a value of the field's type, which must hold no references.
    void set_static(Field field, const void* value) const;
};

// A collection moves it, unless the stack refers to it. Do not keep one past the callback.
// 0 is none.
enum class GcHandle : std::uint32_t {};

// Both work on a ToolThread too.
bool has_target(GcHandle handle);
void free_handle(GcHandle handle);

class Object : public Handle {
public:
    using Handle::Handle;

    Class get_class() const;
    std::size_t size() const;
    // It must be a string.
    std::string text() const;
    Domain domain() const;
    // It loses its target when the object is found dead, and is yours to free, unless its domain unloads first.
    GcHandle weak_handle() const;
};

// One method's machine code.
// Where the code of an IL instruction begins.
struct IlOffset {
    std::uint32_t il = 0;
    std::uint32_t native = 0;
};

class CompiledCode : public Handle {
public:
    using Handle::Handle;

    Method method() const;
    Address start() const;
    std::size_t size() const;
    // Of code in the current domain. None unless Mono runs with --debug.
    std::vector<IlOffset> il_offsets() const;
};

class Domain : public Handle {
public:
    using Handle::Handle;

    // Null until runtime_initialized.
    static Domain root();
    static Domain current();
    int id() const;
    // Null if no method is there. Only the root domain has precompiled code.
    CompiledCode code_at(Address address) const;
};

}  // namespace clrscope::mono
