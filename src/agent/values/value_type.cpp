// Recognises the framework's types, by their names and fields. Where the fields differ, a type is shown as any other.
#include "agent/values/value_type.h"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <string_view>

#include "metadata/generated_name.h"

namespace clrscope::agent {
namespace {

using Shape = ValueType::Shape;

struct KnownScalar {
    std::string_view definition;
    ValueForm form;
    uint32_t size;
    ElementType element = ElementType::end;
};

constexpr auto known_scalars = std::to_array<KnownScalar>({
    {"System.Boolean", ValueForm::boolean, 1, ElementType::boolean},
    {"System.Char", ValueForm::character, 2, ElementType::char_type},
    {"System.SByte", ValueForm::signed_integer, 1, ElementType::i1},
    {"System.Int16", ValueForm::signed_integer, 2, ElementType::i2},
    {"System.Int32", ValueForm::signed_integer, 4, ElementType::i4},
    {"System.Int64", ValueForm::signed_integer, 8, ElementType::i8},
    {"System.IntPtr", ValueForm::signed_integer, sizeof(void*), ElementType::i},
    {"System.Byte", ValueForm::unsigned_integer, 1, ElementType::u1},
    {"System.UInt16", ValueForm::unsigned_integer, 2, ElementType::u2},
    {"System.UInt32", ValueForm::unsigned_integer, 4, ElementType::u4},
    {"System.UInt64", ValueForm::unsigned_integer, 8, ElementType::u8},
    {"System.UIntPtr", ValueForm::unsigned_integer, sizeof(void*), ElementType::u},
    {"System.Single", ValueForm::single, 4, ElementType::r4},
    {"System.Double", ValueForm::real, 8, ElementType::r8},
    {"System.Decimal", ValueForm::decimal, 16},
    {"System.DateTime", ValueForm::date_time, 8},
    {"System.TimeSpan", ValueForm::time_span, 8},
    {"System.DateOnly", ValueForm::date, 4},
    {"System.TimeOnly", ValueForm::time_of_day, 8},
    {"System.Guid", ValueForm::guid, 16},
});

struct KnownShape {
    std::string_view definition;
    Shape shape;
    // Without `_` or `m_`, which differ between runtimes.
    std::array<std::string_view, 2> fields;
};

constexpr auto known_shapes = std::to_array<KnownShape>({
    {"System.String", Shape::string, {"stringLength", "firstChar"}},
    {"System.DateTimeOffset", Shape::offset_date, {"dateTime", "offsetMinutes"}},
    {"System.Nullable`1", Shape::nullable, {"hasValue", "value"}},
    {"System.Collections.Generic.List`1", Shape::list, {"items", "size"}},
    {"System.Span`1", Shape::span, {"reference", "length"}},
    {"System.Span`1", Shape::span, {"pointer", "length"}},
    {"System.ReadOnlySpan`1", Shape::span, {"reference", "length"}},
    {"System.ReadOnlySpan`1", Shape::span, {"pointer", "length"}},
    {"System.Threading.Tasks.Task`1", Shape::task, {"stateFlags", "result"}},
    {"System.Threading.Tasks.Task", Shape::task, {"stateFlags"}},
    {"System.Threading.Tasks.ValueTask`1", Shape::value_task, {"obj", "result"}},
    {"System.Threading.Tasks.ValueTask", Shape::value_task, {"obj"}},
});

std::string_view without_prefix(std::string_view name) {
    return name.substr(name.starts_with("m_") ? 2 : name.starts_with('_') ? 1 : 0);
}

bool derives_from(const TypeFacts& facts, std::string_view definition) {
    return std::ranges::count(facts.levels, definition, &TypeFacts::Level::definition) != 0;
}

// The furthest base's, as a derived class may have one of the same name.
const ValueField* framework_field(const TypeFacts& facts, std::string_view name) {
    for (const TypeFacts::Level& level : std::views::reverse(facts.levels)) {
        for (const ValueField& field : level.fields) {
            if (without_prefix(field.name) == name) return &field;
        }
    }
    return nullptr;
}

bool take_known_shape(const TypeFacts& facts, const KnownShape& known, ValueType& type) {
    if (!derives_from(facts, known.definition)) return false;
    std::vector<ValueField> fields;
    for (const std::string_view name : known.fields) {
        const ValueField* const field = framework_field(facts, name);
        if (!name.empty() && !field) return false;
        // An async method that returns nothing has a Task<VoidTaskResult>.
        if (field && (name != "result" || field->type->name != "VoidTaskResult")) fields.push_back(*field);
    }
    if (known.shape == Shape::span && !type.element) type.element = fields[0].type->element;
    if (known.shape == Shape::span && !type.element) return false;
    if (known.shape == Shape::task) type.name = "Task";
    type.shape = known.shape;
    type.fields = std::move(fields);
    return true;
}

// <Id>k__BackingField holds a property, and <id>P a primary constructor's parameter.
std::string written_field_name(const std::string& name) {
    const auto parts = metadata::split_generated(name);
    return parts && !parts->origin.empty() ? std::string(parts->origin) : name;
}

std::vector<ValueField> shown_fields(const TypeFacts& facts) {
    std::vector<ValueField> fields;
    // A delegate's are the runtime's business.
    if (derives_from(facts, "System.Delegate")) return fields;
    for (const TypeFacts::Level& level : std::views::reverse(facts.levels)) {
        for (ValueField field : level.fields) {
            field.name = written_field_name(field.name);
            if (level.definition == "System.Exception") {
                if (field.name != "_message" && field.name != "_innerException") continue;
                field.name = field.name == "_message" ? "Message" : "InnerException";
            }
            fields.push_back(std::move(field));
        }
    }
    return fields;
}

}  // namespace

ValueType value_type_from(TypeFacts facts) {
    ValueType type{.handle = facts.handle,
                   .name = facts.name,
                   .is_class = facts.is_class,
                   .size = facts.is_class ? uint32_t{sizeof(void*)} : facts.size,
                   .element = facts.element,
                   .first_item = facts.first_item};
    if (facts.first_item != 0) type.shape = Shape::array;
    if (facts.first_item != 0 || facts.levels.empty()) return type;

    const TypeFacts::Level& own = facts.levels.front();
    const auto scalar = std::ranges::find(known_scalars, own.definition, &KnownScalar::definition);
    if (scalar != known_scalars.end() && scalar->size == type.size) {
        type.shape = Shape::scalar;
        type.form = scalar->form;
    } else if (!type.is_class && derives_from(facts, "System.Enum") && own.fields.size() == 1) {
        type.shape = Shape::scalar;
        type.form = ValueForm::enumeration;
        type.element = own.fields[0].type;
        type.members = std::move(facts.members);
    } else if (std::ranges::none_of(known_shapes, [&](auto& known) { return take_known_shape(facts, known, type); })) {
        type.shape = Shape::record;
        type.fields = shown_fields(facts);
    }
    return type;
}

const ValueType* simple_type(ElementType element) {
    // Never destroyed, as probes run while the program exits.
    static const auto& types = *[] {
        using enum ElementType;
        auto* const made = new std::map<ElementType, ValueType>;
        for (const KnownScalar& known : known_scalars) {
            if (known.element != end)
                (*made)[known.element] = {.shape = Shape::scalar, .size = known.size, .form = known.form};
        }
        for (const ElementType each : {ptr, fn_ptr}) {
            (*made)[each] = {.shape = Shape::scalar, .size = sizeof(void*), .form = ValueForm::pointer};
        }
        for (const ElementType each : {string, object, class_type, array, sz_array}) {
            (*made)[each] = {.shape = Shape::reference, .is_class = true, .size = sizeof(void*)};
        }
        (*made)[typed_by_ref] = {.name = "TypedReference"};
        return made;
    }();
    const auto found = types.find(element);
    return found == types.end() ? nullptr : &found->second;
}

std::string_view definition_of(ElementType number) {
    const auto known = std::ranges::find(known_scalars, number, &KnownScalar::element);
    return known == known_scalars.end() ? "" : known->definition;
}

const ValueType& opaque_type() {
    static const auto& only = *new ValueType;
    return only;
}

}  // namespace clrscope::agent
