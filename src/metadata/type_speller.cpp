// Spells the types in a signature as C# does, without namespaces.
#include "metadata/type_speller.h"

#include <algorithm>

#include "metadata/cursor.h"
#include "metadata/generated_name.h"
#include "metadata/token.h"

namespace clrscope::metadata {
namespace {

constexpr int deepest_spelling = 128;

std::string_view keyword_of(Element element) {
    switch (element) {
        case Element::void_type: return "void";
        case Element::boolean: return "bool";
        case Element::character: return "char";
        case Element::int8: return "sbyte";
        case Element::uint8: return "byte";
        case Element::int16: return "short";
        case Element::uint16: return "ushort";
        case Element::int32: return "int";
        case Element::uint32: return "uint";
        case Element::int64: return "long";
        case Element::uint64: return "ulong";
        case Element::float32: return "float";
        case Element::float64: return "double";
        case Element::string: return "string";
        case Element::typed_by_ref: return "TypedReference";
        case Element::native_int: return "nint";
        case Element::native_uint: return "nuint";
        default: return "object";
    }
}

std::string_view keyword_of(CallingConvention convention) {
    switch (convention) {
        case CallingConvention::c: return " unmanaged[Cdecl]";
        case CallingConvention::standard: return " unmanaged[Stdcall]";
        case CallingConvention::this_call: return " unmanaged[Thiscall]";
        case CallingConvention::fast: return " unmanaged[Fastcall]";
        case CallingConvention::unmanaged: return " unmanaged";
        default: return "";
    }
}

bool is_array(const TypeSignature& type) { return type.element == Element::vector || type.element == Element::array; }

std::string brackets_of(const TypeSignature& array) {
    if (!array.shape) return "[]";
    if (array.shape->rank == 1) return "[*]";
    return std::string("[").append(array.shape->rank - 1, ',').append("]");
}

}  // namespace

Expected<std::string> TypeSpeller::spell(const TypeSignature& type) {
    text_.clear();
    put(type);
    if (failure_) return fail(*failure_);
    return text_;
}

void TypeSpeller::put(std::string_view text) {
    if (text.size() > room_) {
        failure_ = damaged("a signature is past the limit of 128 KB as text").value();
        return;
    }
    room_ -= text.size();
    text_ += text;
}

void TypeSpeller::put(const TypeSignature& type) {
    if (depth_ == deepest_spelling)
        failure_ = damaged("a type is made of itself, or past the limit of 128 levels").value();
    if (failure_) return;
    ++depth_;
    put_element(type);
    --depth_;
}

void TypeSpeller::put_element(const TypeSignature& type) {
    switch (type.element) {
        case Element::pointer: put(type.operands[0]); return put("*");
        case Element::by_ref: put("ref "); return put(type.operands[0]);
        case Element::pinned: return put(type.operands[0]);
        case Element::vector:
        case Element::array: return put_array(type);
        case Element::value_type:
        case Element::class_type:
            return table_of(type.token) == Table::type_spec ? put_type_spec(type.token) : put_named(type.token, {});
        case Element::generic_instance: return put_named(type.operands[0].token, Types(type.operands).subspan(1));
        case Element::type_parameter: return put_generic_parameter(type.position, scope_.type_parameters, "!");
        case Element::method_parameter: return put_generic_parameter(type.position, scope_.method_parameters, "!!");
        case Element::function_pointer: return put_function_pointer(*type.function);
        default: return put(keyword_of(type.element));
    }
}

void TypeSpeller::put_list(Types types) {
    for (const TypeSignature& type : types) {
        if (&type != types.data()) put(", ");
        put(type);
    }
}

void TypeSpeller::put_array(const TypeSignature& type) {
    // C# puts the outermost array's brackets first: int[][,] is a vector of matrices.
    std::string brackets;
    const TypeSignature* item = &type;
    for (; is_array(*item); item = item->operands.data()) brackets += brackets_of(*item);
    put(*item);
    put(brackets);
}

void TypeSpeller::put_function_pointer(const MethodSignature& function) {
    put("delegate*");
    put(keyword_of(function.convention));
    put("<");
    put_list(function.parameters);
    if (!function.parameters.empty()) put(", ");
    put(function.result);
    put(">");
}

void TypeSpeller::put_generic_parameter(uint32_t position, std::span<const std::string> names, std::string_view mark) {
    if (position < names.size() && !names[position].empty()) return put(names[position]);
    put(mark);
    put(std::to_string(position));
}

void TypeSpeller::put_type_spec(uint32_t token) {
    const auto type = source_.type_spec(token).and_then(parse_type_spec);
    if (type) return put(*type);
    failure_ = type.error();
}

void TypeSpeller::put_named(uint32_t token, Types arguments) {
    const auto nesting = nesting_of(source_, token);
    if (!nesting) {
        failure_ = nesting.error();
        return;
    }
    const auto& levels = nesting->levels;
    if (nesting->name_space == "System" && levels.size() == 1 && put_shorthand(levels[0].name, arguments)) return;

    size_t position = 0;
    bool is_begun = false;
    for (const Nesting::Level& level : levels) {
        const bool is_innermost = &level == &levels.back();
        const size_t left = arguments.size() - position;
        const Types own =
            arguments.subspan(position, is_innermost ? left : std::min(split_arity(level.name).arity, left));
        if (is_begun || is_innermost || !is_implied(level, own, position)) {
            if (std::exchange(is_begun, true)) put(".");
            put(written_type_name(level.name));
            if (!own.empty()) {
                put("<");
                put_list(own);
                put(">");
            }
        }
        position += own.size();
    }
}

bool TypeSpeller::put_shorthand(std::string_view system_type, Types arguments) {
    if (system_type == "Decimal" && arguments.empty()) {
        put("decimal");
    } else if (system_type == "Nullable`1" && arguments.size() == 1) {
        put(arguments[0]);
        put("?");
    } else if (system_type.starts_with("ValueTuple`") && arguments.size() > 1 && arguments.size() < 8) {
        // The eighth argument of a longer tuple holds its other items, and is left in sight.
        put("(");
        put_list(arguments);
        put(")");
    } else {
        return false;
    }
    return true;
}

bool TypeSpeller::is_implied(const Nesting::Level& level, Types arguments, size_t first_position) const {
    if (std::ranges::find(scope_.types, level.token, &Nesting::Level::token) == scope_.types.end()) return false;
    for (const TypeSignature& argument : arguments) {
        if (argument.element != Element::type_parameter || argument.position != first_position++) return false;
    }
    return true;
}

}  // namespace clrscope::metadata
