// Writes signatures as blobs (ECMA-335 II.23.2).
#include <span>

#include "clrscope/signature.h"
#include "metadata/signature_parser.h"

namespace clrscope {
namespace {

namespace signature_head = metadata::signature_head;

// Writes any tree, right or wrong. The parser alone knows the grammar, and judges the bytes afterwards.
class SignatureWriter {
public:
    template <class Tree>
    Result<std::vector<std::uint8_t>> if_parsed_back(Result<Tree> (*parse)(Blob), const Tree& tree) {
        const Result<Tree> parsed = parse(bytes_);
        if (!parsed || *parsed != tree) return HResult::bad_signature;
        return std::move(bytes_);
    }

    SignatureWriter& byte(std::uint64_t value) {
        bytes_.push_back(static_cast<std::uint8_t>(value));
        return *this;
    }

    SignatureWriter& number(std::size_t value) { return sized(value, value < 0x80 ? 1 : value < 0x4000 ? 2 : 4); }

    SignatureWriter& types(std::span<const TypeSignature> all) {
        for (const TypeSignature& each : all) type(each);
        return *this;
    }

    SignatureWriter& method(const MethodSignature& method) {
        const bool is_generic = method.generic_parameter_count != 0;
        byte(static_cast<unsigned>(method.convention) | (is_generic ? signature_head::generic : 0U) |
             (method.has_this ? signature_head::has_this : 0U) |
             (method.explicit_this ? signature_head::explicit_this : 0U));
        if (is_generic) number(method.generic_parameter_count);
        number(method.parameters.size()).type(method.result);
        for (std::size_t index = 0; index < method.parameters.size(); ++index) {
            if (method.sentinel == index) element(ElementType::sentinel);
            type(method.parameters[index]);
        }
        return *this;
    }

    SignatureWriter& type(const TypeSignature& type) {
        if (depth_ == metadata::deepest_signature) return element(ElementType::end);
        ++depth_;
        for (const CustomModifier& modifier : type.modifiers) {
            element(modifier.is_required ? ElementType::cmod_reqd : ElementType::cmod_opt).type_token(modifier.type);
        }
        element(type.element).content(type);
        --depth_;
        return *this;
    }

private:
    SignatureWriter& element(ElementType value) { return byte(static_cast<std::uint32_t>(value)); }

    SignatureWriter& sized(std::size_t value, int size) {
        value |= size == 1 ? 0 : size == 2 ? 0x8000 : 0xc0000000;
        while (size-- > 0) byte(value >> size * 8);
        return *this;
    }

    // The sign goes to the lowest bit of as many as the size holds.
    void signed_number(std::int32_t value) {
        const int bits = value >= -0x40 && value < 0x40 ? 7 : value >= -0x2000 && value < 0x2000 ? 14 : 29;
        const std::uint32_t rotated = static_cast<std::uint32_t>(value) << 1 | (value < 0 ? 1 : 0);
        sized(rotated & ((1U << bits) - 1), bits / 7);
    }

    void type_token(Token token) {
        const unsigned tag = token.kind() == TokenKind::type_def ? 0 : token.kind() == TokenKind::type_ref ? 1 : 2;
        number(token.row() << 2 | tag);
    }

    void content(const TypeSignature& whole) {
        const std::span operands = whole.operands;
        if (!operands.empty()) type(operands[0]);
        switch (whole.element) {
            case ElementType::value_type:
            case ElementType::class_type: type_token(whole.token); break;
            case ElementType::var:
            case ElementType::mvar: number(whole.position); break;
            case ElementType::internal:
                for (std::size_t index = 0; index < sizeof(ClassId); ++index)
                    byte(static_cast<Address>(whole.class_id) >> index * 8);
                break;
            case ElementType::array:
                number(whole.shape.rank).number(whole.shape.sizes.size());
                for (const std::uint32_t size : whole.shape.sizes) number(size);
                number(whole.shape.lower_bounds.size());
                for (const std::int32_t bound : whole.shape.lower_bounds) signed_number(bound);
                break;
            case ElementType::generic_inst:
                if (!operands.empty()) number(operands.size() - 1).types(operands.subspan(1));
                break;
            case ElementType::fn_ptr:
                if (whole.function) method(*whole.function);
                break;
            default: break;
        }
    }

    std::vector<std::uint8_t> bytes_;
    int depth_ = 0;
};

}  // namespace

Result<std::vector<std::uint8_t>> write_method_signature(const MethodSignature& method) {
    return SignatureWriter().method(method).if_parsed_back(parse_method_signature, method);
}

Result<std::vector<std::uint8_t>> write_field_signature(const TypeSignature& type) {
    return SignatureWriter().byte(signature_head::field).type(type).if_parsed_back(parse_field_signature, type);
}

Result<std::vector<std::uint8_t>> write_property_signature(const PropertySignature& property) {
    SignatureWriter writer;
    writer.byte(signature_head::property | (property.has_this ? signature_head::has_this : 0U));
    writer.number(property.parameters.size()).type(property.type).types(property.parameters);
    return writer.if_parsed_back(parse_property_signature, property);
}

Result<std::vector<std::uint8_t>> write_locals_signature(const std::vector<TypeSignature>& locals) {
    SignatureWriter writer;
    writer.byte(signature_head::locals).number(locals.size()).types(locals);
    return writer.if_parsed_back(parse_locals_signature, locals);
}

Result<std::vector<std::uint8_t>> write_type_spec(const TypeSignature& type) {
    return SignatureWriter().type(type).if_parsed_back(parse_type_spec, type);
}

Result<std::vector<std::uint8_t>> write_method_spec(const std::vector<TypeSignature>& arguments) {
    SignatureWriter writer;
    writer.byte(signature_head::method_spec).number(arguments.size()).types(arguments);
    return writer.if_parsed_back(parse_method_spec, arguments);
}

}  // namespace clrscope
