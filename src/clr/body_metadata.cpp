// What a body says of its method's and its module's metadata, looked up and checked.
#include "clr/body_metadata.h"

#include "il/problem.h"

namespace clrscope::clr {
namespace {

Result<Blob> signature_of_callee(const MetaDataImport& importer, Token callee) {
    if (const auto instance = callee.as<MethodSpecToken>()) {
        const Result<MethodSpecProps> props = importer.get_method_spec_props(*instance);
        if (!props) return props.error();
        callee = props->method;
    }
    const auto signature = [](const auto& props) { return props.signature; };
    if (const auto own = callee.as<MethodDefToken>()) return importer.get_method_props(*own).transform(signature);
    if (const auto other = callee.as<MemberRefToken>())
        return importer.get_member_ref_props(*other).transform(signature);
    if (const auto alone = callee.as<SignatureToken>()) return importer.get_sig_from_token(*alone);
    return HResult::invalid_argument;
}

}  // namespace

Result<il::CallShape> ImportedShapes::of(Token callee) const {
    return signature_of_callee(importer_, callee).and_then(il::call_shape_of);
}

il::Outcome<> check_operands(const il::Body& body, const MetaDataImport& importer, std::size_t argument_count,
                             std::size_t local_count) {
    const auto is_absent = [&](Token token) { return !token.is_nil() && !importer.is_valid_token(token); };
    for (const il::Line& line : body) {
        if (const auto number = line.argument(); number && *number >= argument_count) {
            return il::problem_at(line, "names an argument that the method does not have");
        }
        if (const auto local = line.local(); local && static_cast<std::size_t>(*local) >= local_count) {
            return il::problem_at(line, "names a local that the method does not have");
        }
        bool lacks_token = is_absent(line.token());
        for (const il::Prefix& prefix : line.prefixes) {
            lacks_token |= prefix.op == il::Op::constrained && is_absent(Token(prefix.operand));
        }
        if (lacks_token) return il::problem_at(line, "has a token that the module does not have");
    }
    for (const il::Region& region : body.regions) {
        if (region.kind != il::RegionKind::typed_catch || !is_absent(region.caught_type)) continue;
        return il::Problem{HResult::invalid_argument, "a catch has a token that the module does not have"};
    }
    return ok;
}

}  // namespace clrscope::clr
