// How to read a value of one type from memory. A runtime's adapter gives the facts, and probes use the result.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "channel/watched_calls.h"
#include "clrscope/metadata_types.h"
#include "metadata/enum_members.h"

namespace clrscope::agent {

using channel::ValueForm;

// A runtime's own word for a type. For an object it is the first word of the object.
using TypeHandle = uintptr_t;

struct ValueType;

struct ValueField {
    std::string name;
    uint32_t offset = 0;  // from the start of the object, or of a value that has no box
    const ValueType* type = nullptr;

    auto operator<=>(const ValueField&) const = default;
};

// Each lasts for good, as a probe may hold one at any time.
struct ValueType {
    enum class Shape : uint8_t {
        opaque,
        reference,  // a variable that holds an object, whose own type says the rest
        by_ref,     // `element` is what it points at
        scalar,
        offset_date,  // the rest have their `fields` in the order given here: date, minutes
        string,       // length, first character
        array,
        list,        // array, count
        span,        // pointer, length
        nullable,    // whether it has one, value
        task,        // state, perhaps result
        value_task,  // task, perhaps result
        record,
    };

    TypeHandle handle = 0;
    std::string name;
    Shape shape = Shape::opaque;
    bool is_class = false;               // a variable of this type holds a reference
    uint32_t size = 0;                   // of a variable
    ValueForm form = ValueForm::unread;  // of a scalar
    std::vector<ValueField> fields;
    const ValueType* element = nullptr;
    uint32_t first_item = 0;  // of an array
    metadata::EnumMembers members;

    auto operator<=>(const ValueType&) const = default;
};

// What an adapter finds out about a class or a value type.
struct TypeFacts {
    struct Level {
        std::string definition;  // "System.Nullable`1"
        std::vector<ValueField> fields;
    };

    TypeHandle handle = 0;
    std::string name;  // "List<int>"
    bool is_class = false;
    uint32_t size = 0;                   // of a value type
    std::vector<Level> levels;           // the type, and then its bases
    const ValueType* element = nullptr;  // of an array or a span
    uint32_t first_item = 0;             // of an array
    metadata::EnumMembers members;
};

// Recognises the framework's types that are shown otherwise than by their fields.
ValueType value_type_from(TypeFacts facts);

// For a number, a pointer or a reference. Null for what only a runtime can say more of.
const ValueType* simple_type(ElementType element);
// "System.Int32", or empty.
std::string_view definition_of(ElementType number);
const ValueType& opaque_type();

}  // namespace clrscope::agent
