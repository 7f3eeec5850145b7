// Spells the types in a signature as C# does.
#include "metadata/type_speller.h"

#include <algorithm>
#include <array>

#include "metadata/cursor.h"
#include "metadata/generated_name.h"
#include "metadata/signature_parser.h"
#include "metadata/token.h"

namespace clrscope::metadata {
namespace {

constexpr int deepest_spelling = 128;

struct Keyword {
    ElementType element;
    std::string_view system_type;
    std::string_view text;
};

constexpr auto keywords = std::to_array<Keyword>({
    {ElementType::void_type, "Void", "void"},
    {ElementType::boolean, "Boolean", "bool"},
    {ElementType::char_type, "Char", "char"},
    {ElementType::i1, "SByte", "sbyte"},
    {ElementType::u1, "Byte", "byte"},
    {ElementType::i2, "Int16", "short"},
    {ElementType::u2, "UInt16", "ushort"},
    {ElementType::i4, "Int32", "int"},
    {ElementType::u4, "UInt32", "uint"},
    {ElementType::i8, "Int64", "long"},
    {ElementType::u8, "UInt64", "ulong"},
    {ElementType::r4, "Single", "float"},
    {ElementType::r8, "Double", "double"},
    {ElementType::string, "String", "string"},
    {ElementType::i, "IntPtr", "nint"},
    {ElementType::u, "UIntPtr", "nuint"},
    {ElementType::object, "Object", "object"},
    {ElementType::value_type, "Decimal", "decimal"},
});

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

}  // namespace

std::optional<std::string_view> keyword_for(std::string_view full_name) {
    constexpr std::string_view system = "System.";
    if (!full_name.starts_with(system)) return std::nullopt;
    const auto keyword = std::ranges::find(keywords, full_name.substr(system.size()), &Keyword::system_type);
    return keyword == keywords.end() ? std::nullopt : std::optional(keyword->text);
}

std::string array_name(std::string item, uint32_t rank, bool is_vector) {
    // C# puts the outermost array's brackets first: int[][,] is a vector of matrices.
    size_t place = item.size();
    while (place > 1 && item[place - 1] == ']') {
        const size_t open = item.find_last_not_of(",*", place - 2);
        if (open == std::string::npos || item[open] != '[') break;
        place = open;
    }
    const std::string inside = rank > 1 ? std::string(rank - 1, ',') : is_vector ? "" : "*";
    item.insert(place, '[' + inside + ']');
    return item;
}

Expected<std::string> TypeSpeller::spell(const TypeSignature& type) {
    put(type);
    return take_text();
}

Expected<std::string> TypeSpeller::spell(const MethodSignature& method) {
    put(method.result);
    put(" (");
    const Types parameters = method.parameters;
    const Types fixed = parameters.first(method.sentinel.value_or(parameters.size()));
    put_list(fixed);
    if (method.convention == CallingConvention::variable_arguments || method.sentinel) {
        put(fixed.empty() ? "__arglist" : ", __arglist");
        if (method.sentinel) put_between("(", parameters.subspan(fixed.size()), ")");
    }
    put(")");
    return take_text();
}

Expected<std::string> TypeSpeller::spell_definition(uint32_t type_def) {
    std::vector<TypeSignature> arguments(scope_.type_parameters.size(), ElementType::var);
    for (uint32_t position = 0; position < arguments.size(); ++position) arguments[position].position = position;
    put_named(type_def, arguments);
    return take_text();
}

Expected<std::string> TypeSpeller::take_text() {
    if (failure_) return fail(*failure_);
    return std::exchange(text_, {});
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
        case ElementType::ptr: put(type.operands[0]); return put("*");
        case ElementType::by_ref: put("ref "); return put(type.operands[0]);
        case ElementType::pinned: return put(type.operands[0]);
        case ElementType::sz_array:
        case ElementType::array: return put_array(type);
        case ElementType::value_type:
        case ElementType::class_type:
            if (type.token.kind() == TokenKind::type_spec) return put_type_spec(type.token.value());
            return put_named(type.token.value(), {});
        case ElementType::generic_inst:
            return put_named(type.operands[0].token.value(), Types(type.operands).subspan(1));
        case ElementType::var: return put_generic_parameter(type.position, scope_.type_parameters, "!");
        case ElementType::mvar: return put_generic_parameter(type.position, scope_.method_parameters, "!!");
        case ElementType::fn_ptr: return put_function_pointer(*type.function);
        case ElementType::typed_by_ref: return put(scope_.with_namespaces ? "System.TypedReference" : "TypedReference");
        default: break;
    }
    const auto keyword = std::ranges::find(keywords, type.element, &Keyword::element);
    if (keyword != keywords.end()) return put(keyword->text);
    failure_ = damaged("a signature names a type by its address").value();
}

void TypeSpeller::put_list(Types types) {
    for (const TypeSignature& type : types) {
        if (&type != types.data()) put(", ");
        put(type);
    }
}

void TypeSpeller::put_between(std::string_view open, Types types, std::string_view close) {
    put(open);
    put_list(types);
    put(close);
}

void TypeSpeller::put_array(const TypeSignature& type) {
    const size_t start = text_.size();
    put(type.operands[0]);
    std::string item = text_.substr(start);
    text_.resize(start);
    room_ += item.size();
    put(array_name(std::move(item), type.shape.rank, type.element == ElementType::sz_array));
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
    const auto type = source_.type_spec(token).and_then(
        [](Bytes blob) { return SignatureParser::parse(blob, &SignatureParser::type); });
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
    bool is_begun = scope_.with_namespaces && !nesting->name_space.empty();
    if (is_begun) put(nesting->name_space);
    for (const Nesting::Level& level : levels) {
        const bool is_innermost = &level == &levels.back();
        const size_t left = arguments.size() - position;
        const Types own =
            arguments.subspan(position, is_innermost ? left : std::min(split_arity(level.name).arity, left));
        if (is_begun || is_innermost || !is_implied(level, own, position)) {
            if (std::exchange(is_begun, true)) put(".");
            put(written_type_name(level.name));
            if (!own.empty()) put_between("<", own, ">");
        }
        position += own.size();
    }
}

bool TypeSpeller::put_shorthand(std::string_view system_type, Types arguments) {
    const auto keyword = std::ranges::find(keywords, system_type, &Keyword::system_type);
    if (keyword != keywords.end() && arguments.empty()) {
        put(keyword->text);
    } else if (system_type == "Nullable`1" && arguments.size() == 1) {
        put(arguments[0]);
        put("?");
    } else if (system_type.starts_with("ValueTuple`") && arguments.size() > 1 && arguments.size() < 8) {
        // The eighth argument of a longer tuple holds its other items, and is left in sight.
        put_between("(", arguments, ")");
    } else {
        return false;
    }
    return true;
}

bool TypeSpeller::is_implied(const Nesting::Level& level, Types arguments, size_t first_position) const {
    if (std::ranges::find(scope_.types, level.token, &Nesting::Level::token) == scope_.types.end()) return false;
    for (const TypeSignature& argument : arguments) {
        if (argument.element != ElementType::var || argument.position != first_position++) return false;
    }
    return true;
}

}  // namespace clrscope::metadata
