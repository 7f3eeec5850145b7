// Reads signature blobs (ECMA-335 II.23.2) into the library's trees.
#include "metadata/signature_parser.h"

#include <array>

#include "metadata/token.h"

namespace clrscope::metadata {
namespace {

constexpr size_t largest_signature = size_t{1} << 20;

bool names_a_type(const TypeSignature& type) { return type.token != Token() || type.element == ElementType::internal; }

}  // namespace

SignatureParser::SignatureParser(Bytes blob) : cursor_(blob) { require(blob.size() <= largest_signature); }

MethodSignature SignatureParser::method() {
    const uint8_t head = cursor_.u8();
    require(is_method_head(head));
    MethodSignature signature{static_cast<CallingConvention>(head & signature_head::kind_mask),
                              (head & signature_head::has_this) != 0, (head & signature_head::explicit_this) != 0};
    if ((head & signature_head::generic) != 0) signature.generic_parameter_count = cursor_.compressed();
    const uint32_t count = cursor_.compressed();
    signature.result = type();
    for (uint32_t index = 0; index < count && !cursor_.failed(); ++index) {
        if (!signature.sentinel && accept(ElementType::sentinel)) signature.sentinel = index;
        signature.parameters.push_back(type());
    }
    return signature;
}

TypeSignature SignatureParser::field() {
    require(cursor_.u8() == signature_head::field);
    return type();
}

PropertySignature SignatureParser::property() {
    const uint8_t head = cursor_.u8();
    require((head & ~signature_head::has_this) == signature_head::property);
    const uint32_t count = cursor_.compressed();
    PropertySignature signature{(head & signature_head::has_this) != 0, type()};
    add_types(signature.parameters, count);
    return signature;
}

std::vector<TypeSignature> SignatureParser::locals() { return counted_types(signature_head::locals); }

std::vector<TypeSignature> SignatureParser::method_spec() { return counted_types(signature_head::method_spec); }

TypeSignature SignatureParser::type() {
    require(depth_++ < deepest_signature);
    TypeSignature parsed;
    for (;;) {
        const bool is_required = accept(ElementType::cmod_reqd);
        if (!is_required && !accept(ElementType::cmod_opt)) break;
        parsed.modifiers.push_back({type_token(), is_required});
    }
    parsed.element = static_cast<ElementType>(cursor_.u8());
    switch (parsed.element) {
        case ElementType::ptr:
        case ElementType::by_ref:
        case ElementType::sz_array:
        case ElementType::pinned: add_types(parsed.operands, 1); break;
        case ElementType::value_type:
        case ElementType::class_type: parsed.token = type_token(); break;
        case ElementType::var:
        case ElementType::mvar: parsed.position = cursor_.compressed(); break;
        case ElementType::internal: parsed.class_id = static_cast<ClassId>(cursor_.number(sizeof(ClassId))); break;
        case ElementType::array:
            add_types(parsed.operands, 1);
            parsed.shape = shape();
            break;
        case ElementType::generic_inst:
            add_types(parsed.operands, 1);
            add_types(parsed.operands, cursor_.compressed());
            require(parsed.operands.size() > 1 && names_a_type(parsed.operands[0]));
            break;
        case ElementType::fn_ptr: parsed.function = std::make_shared<MethodSignature>(method()); break;
        case ElementType::typed_by_ref:
        case ElementType::i:
        case ElementType::u:
        case ElementType::object: break;
        default: require(parsed.element >= ElementType::void_type && parsed.element <= ElementType::string);
    }
    --depth_;
    return parsed;
}

void SignatureParser::require(bool holds) {
    if (!holds) cursor_.set_failed();
}

bool SignatureParser::accept(ElementType marker) {
    if (cursor_.rest().empty() || static_cast<ElementType>(cursor_.rest()[0]) != marker) return false;
    cursor_.skip(1);
    return true;
}

void SignatureParser::add_types(std::vector<TypeSignature>& types, uint32_t count) {
    for (; count > 0 && !cursor_.failed(); --count) types.push_back(type());
}

std::vector<TypeSignature> SignatureParser::counted_types(uint8_t head) {
    require(cursor_.u8() == head);
    std::vector<TypeSignature> types;
    add_types(types, cursor_.compressed());
    return types;
}

Token SignatureParser::type_token() {
    constexpr std::array tables{Table::type_def, Table::type_ref, Table::type_spec};
    const uint32_t coded = cursor_.compressed();
    require((coded & 3) < tables.size() && row_of(coded >> 2) == coded >> 2);
    return Token(cursor_.failed() ? 0 : token_of(tables[coded & 3], coded >> 2));
}

uint32_t SignatureParser::count_up_to(uint32_t most) {
    const uint32_t count = cursor_.compressed();
    require(count <= most);
    return cursor_.failed() ? 0 : count;
}

ArrayShape SignatureParser::shape() {
    ArrayShape parsed{count_up_to(highest_rank)};
    require(parsed.rank != 0);
    parsed.sizes.resize(count_up_to(parsed.rank));
    for (uint32_t& size : parsed.sizes) size = cursor_.compressed();
    parsed.lower_bounds.resize(count_up_to(parsed.rank));
    for (int32_t& bound : parsed.lower_bounds) bound = cursor_.compressed_signed();
    return parsed;
}

}  // namespace clrscope::metadata
