// Builds and parses signatures.
#include "clrscope/signature.h"

#include <algorithm>

#include "metadata/signature_parser.h"

namespace clrscope {
namespace {

using metadata::SignatureParser;

template <class Tree>
Result<Tree> parse_signature(Blob blob, Tree (SignatureParser::*part)()) {
    auto tree = SignatureParser::parse(blob, part);
    if (!tree) return HResult::bad_signature;
    return std::move(*tree);
}

template <class Member>
TypeSignature type_with(ElementType element, Member TypeSignature::* member, std::type_identity_t<Member> value) {
    TypeSignature type(element);
    type.*member = std::move(value);
    return type;
}

TypeSignature type_around(ElementType element, TypeSignature operand) {
    return type_with(element, &TypeSignature::operands, {std::move(operand)});
}

}  // namespace

TypeSignature TypeSignature::class_type(Token type) {
    return type_with(ElementType::class_type, &TypeSignature::token, type);
}

TypeSignature TypeSignature::value_type(Token type) {
    return type_with(ElementType::value_type, &TypeSignature::token, type);
}

TypeSignature TypeSignature::generic_inst(TypeSignature generic_type, std::vector<TypeSignature> arguments) {
    arguments.insert(arguments.begin(), std::move(generic_type));
    return type_with(ElementType::generic_inst, &TypeSignature::operands, std::move(arguments));
}

TypeSignature TypeSignature::var(std::uint32_t index) {
    return type_with(ElementType::var, &TypeSignature::position, index);
}

TypeSignature TypeSignature::mvar(std::uint32_t index) {
    return type_with(ElementType::mvar, &TypeSignature::position, index);
}

TypeSignature TypeSignature::ptr(TypeSignature target) { return type_around(ElementType::ptr, std::move(target)); }

TypeSignature TypeSignature::by_ref(TypeSignature target) {
    return type_around(ElementType::by_ref, std::move(target));
}

TypeSignature TypeSignature::pinned(TypeSignature local) { return type_around(ElementType::pinned, std::move(local)); }

TypeSignature TypeSignature::sz_array(TypeSignature item) {
    return type_around(ElementType::sz_array, std::move(item));
}

TypeSignature TypeSignature::array(TypeSignature item, std::uint32_t rank) {
    TypeSignature type = type_around(ElementType::array, std::move(item));
    // C# writes each lower bound, and a member reference matches its method only with the same ones.
    type.shape = {rank, {}, std::vector<std::int32_t>(std::min(rank, metadata::highest_rank))};
    return type;
}

TypeSignature TypeSignature::fn_ptr(MethodSignature target) {
    return type_with(ElementType::fn_ptr, &TypeSignature::function,
                     std::make_shared<MethodSignature>(std::move(target)));
}

bool TypeSignature::operator==(const TypeSignature& other) const {
    return element == other.element && token == other.token && position == other.position &&
           class_id == other.class_id && modifiers == other.modifiers && operands == other.operands &&
           shape == other.shape &&
           (function && other.function ? *function == *other.function : function == other.function);
}

MethodSignature MethodSignature::static_method(TypeSignature result, std::vector<TypeSignature> parameters) {
    return {.result = std::move(result), .parameters = std::move(parameters)};
}

MethodSignature MethodSignature::instance_method(TypeSignature result, std::vector<TypeSignature> parameters) {
    return {.has_this = true, .result = std::move(result), .parameters = std::move(parameters)};
}

MethodSignature MethodSignature::unmanaged_function(TypeSignature result, std::vector<TypeSignature> parameters) {
    return {
        .convention = CallingConvention::unmanaged, .result = std::move(result), .parameters = std::move(parameters)};
}

Result<SignatureKind> signature_kind_of(Blob blob) {
    namespace head = metadata::signature_head;
    if (blob.empty()) return HResult::bad_signature;
    if (metadata::is_method_head(blob[0])) return SignatureKind::method;
    switch (blob[0] & head::kind_mask) {
        case head::field: return SignatureKind::field;
        case head::property: return SignatureKind::property;
        case head::locals: return SignatureKind::locals;
        case head::method_spec: return SignatureKind::method_spec;
        default: return HResult::bad_signature;
    }
}

Result<MethodSignature> parse_method_signature(Blob blob) { return parse_signature(blob, &SignatureParser::method); }

Result<TypeSignature> parse_field_signature(Blob blob) { return parse_signature(blob, &SignatureParser::field); }

Result<PropertySignature> parse_property_signature(Blob blob) {
    return parse_signature(blob, &SignatureParser::property);
}

Result<std::vector<TypeSignature>> parse_locals_signature(Blob blob) {
    return parse_signature(blob, &SignatureParser::locals);
}

Result<TypeSignature> parse_type_spec(Blob blob) { return parse_signature(blob, &SignatureParser::type); }

Result<std::vector<TypeSignature>> parse_method_spec(Blob blob) {
    return parse_signature(blob, &SignatureParser::method_spec);
}

}  // namespace clrscope
