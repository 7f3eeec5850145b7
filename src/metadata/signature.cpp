// Signature blobs (ECMA-335 II.23.2) as trees.
#include "metadata/signature.h"

#include <array>

#include "metadata/cursor.h"
#include "metadata/token.h"

namespace clrscope::metadata {
namespace {

constexpr size_t largest_signature = size_t{1} << 20;
constexpr int deepest_signature = 64;
// The runtime's limit.
constexpr uint32_t highest_rank = 32;

enum Marker : uint8_t {
    field_marker = 0x06,
    locals_marker = 0x07,
    method_spec_marker = 0x0a,
    required_modifier_marker = 0x1f,
    optional_modifier_marker = 0x20,
    sentinel_marker = 0x41,
};

// Every item takes at least a byte and a failed cursor ends every loop, so a false count costs nothing.
class SignatureParser {
public:
    explicit SignatureParser(Bytes blob) : cursor_(blob) { require(blob.size() <= largest_signature); }

    template <class Tree>
    Expected<Tree> checked(Tree tree) const {
        if (cursor_.failed()) return damaged("a signature is malformed, or past the limit of 1 MB or 64 levels");
        return tree;
    }

    void expect(Marker marker) { require(accept(marker)); }

    MethodSignature method(int depth = 0) {
        const uint8_t head = cursor_.u8();
        MethodSignature signature{static_cast<CallingConvention>(head & 0x0f), (head & 0x20) != 0, (head & 0x40) != 0};
        require(signature.convention <= CallingConvention::variable_arguments ||
                signature.convention == CallingConvention::unmanaged);
        if ((head & 0x10) != 0) signature.generic_parameter_count = cursor_.compressed();
        const uint32_t count = cursor_.compressed();
        signature.result = type(depth);
        for (uint32_t index = 0; index < count && !cursor_.failed(); ++index) {
            if (!signature.sentinel && accept(sentinel_marker)) signature.sentinel = index;
            signature.parameters.push_back(type(depth));
        }
        return signature;
    }

    void add_counted_types(std::vector<TypeSignature>& types, int depth = 0) {
        for (uint32_t count = cursor_.compressed(); count > 0 && !cursor_.failed(); --count)
            types.push_back(type(depth));
    }

    TypeSignature type(int depth = 0) {
        require(depth < deepest_signature);
        TypeSignature parsed;
        for (;;) {
            const bool is_required = accept(required_modifier_marker);
            if (!is_required && !accept(optional_modifier_marker)) break;
            parsed.modifiers.push_back({type_token(), is_required});
        }
        parsed.element = static_cast<Element>(cursor_.u8());
        switch (parsed.element) {
            case Element::pointer:
            case Element::by_ref:
            case Element::vector:
            case Element::pinned: parsed.operands.push_back(type(depth + 1)); break;
            case Element::value_type:
            case Element::class_type: parsed.token = type_token(); break;
            case Element::type_parameter:
            case Element::method_parameter: parsed.position = cursor_.compressed(); break;
            case Element::array:
                parsed.operands.push_back(type(depth + 1));
                parsed.shape = std::make_shared<ArrayShape>(shape());
                break;
            case Element::generic_instance:
                parsed.operands.push_back(type(depth + 1));
                add_counted_types(parsed.operands, depth + 1);
                require(parsed.operands[0].token != 0 && parsed.operands.size() > 1);
                break;
            case Element::function_pointer:
                parsed.function = std::make_shared<MethodSignature>(method(depth + 1));
                break;
            case Element::typed_by_ref:
            case Element::native_int:
            case Element::native_uint:
            case Element::object: break;
            default: require(parsed.element >= Element::void_type && parsed.element <= Element::string);
        }
        return parsed;
    }

private:
    void require(bool holds) {
        if (!holds) cursor_.set_failed();
    }

    bool accept(Marker marker) {
        if (cursor_.rest().empty() || cursor_.rest()[0] != marker) return false;
        cursor_.skip(1);
        return true;
    }

    uint32_t type_token() {
        constexpr std::array tables{Table::type_def, Table::type_ref, Table::type_spec};
        const uint32_t coded = cursor_.compressed();
        require((coded & 3) < tables.size() && row_of(coded >> 2) == coded >> 2);
        return cursor_.failed() ? 0 : token_of(tables[coded & 3], coded >> 2);
    }

    uint32_t count_up_to(uint32_t most) {
        const uint32_t count = cursor_.compressed();
        require(count <= most);
        return cursor_.failed() ? 0 : count;
    }

    ArrayShape shape() {
        ArrayShape parsed{count_up_to(highest_rank)};
        require(parsed.rank != 0);
        parsed.sizes.resize(count_up_to(parsed.rank));
        for (uint32_t& size : parsed.sizes) size = cursor_.compressed();
        parsed.lower_bounds.resize(count_up_to(parsed.rank));
        for (int32_t& bound : parsed.lower_bounds) bound = cursor_.compressed_signed();
        return parsed;
    }

    Cursor cursor_;
};

Expected<std::vector<TypeSignature>> parse_counted_types(Bytes blob, Marker marker) {
    SignatureParser parser(blob);
    parser.expect(marker);
    std::vector<TypeSignature> types;
    parser.add_counted_types(types);
    return parser.checked(std::move(types));
}

}  // namespace

Expected<MethodSignature> parse_method_signature(Bytes blob) {
    SignatureParser parser(blob);
    return parser.checked(parser.method());
}

Expected<TypeSignature> parse_field_signature(Bytes blob) {
    SignatureParser parser(blob);
    parser.expect(field_marker);
    return parser.checked(parser.type());
}

Expected<std::vector<TypeSignature>> parse_locals_signature(Bytes blob) {
    return parse_counted_types(blob, locals_marker);
}

Expected<TypeSignature> parse_type_spec(Bytes blob) {
    SignatureParser parser(blob);
    return parser.checked(parser.type());
}

Expected<std::vector<TypeSignature>> parse_method_spec(Bytes blob) {
    return parse_counted_types(blob, method_spec_marker);
}

}  // namespace clrscope::metadata
