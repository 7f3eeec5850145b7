// Puts probes in a DynamicMethod, which has its body in parts and no metadata.
#include "agent/coreclr/dynamic_body.h"

#include "agent/tracing/probes.h"
#include "agent/tracing/traced_methods.h"
#include "clrscope/il/codec.h"
#include "clrscope/il/op.h"
#include "clrscope/il/wrap.h"
#include "clrscope/signature.h"
#include "il/fat_body.h"

namespace clrscope::agent {
namespace {

// An argument and the probe's address, on a stack that is otherwise empty.
constexpr uint32_t probe_stack = 2;

void split_into(DynamicBody& body, Blob bytes) {
    const il::BodyParts parts = il::parts_of_fat(bytes);
    body.code.assign(parts.code.begin(), parts.code.end());
    body.exception_section.assign(parts.exception_section.begin(), parts.exception_section.end());
    body.max_stack = parts.max_stack;
}

// With the full transition. The runtime makes some calls through a stub, and can make none for a dynamic method's
// SuppressGCTransition: the method would throw.
std::vector<uint8_t> native_signature(ElementType result, ElementType parameter) {
    MethodSignature signature = MethodSignature::static_method(result, {parameter});
    signature.convention = CallingConvention::c;
    return write_method_signature(signature).value();
}

il::Code call_of(auto* probe, SignatureToken signature) {
    return {il::op::ldc_i8(reinterpret_cast<intptr_t>(probe)), il::op::conv_u(), il::op::calli(signature)};
}

// Throws, and leaves `body` as it is, if that cannot be done.
void wrap_in_probes(DynamicBody& body, il::Body& code, ProbeSignatures signatures) {
    using namespace il::op;
    const auto id = add_traced_method({.description = {{.name = body.name}}});
    if (!id) throw std::length_error("past the limit of 100,000 names of dynamic methods");

    std::vector<TypeSignature> locals;
    if (!body.locals.empty()) locals = parse_locals_signature(body.locals).expect("its locals");
    if (locals.size() > 0xfff0 || body.max_stack > 0xfff0) throw std::length_error("it has too many locals");
    const auto add_local = [&](TypeSignature type) {
        locals.push_back(std::move(type));
        return static_cast<il::Local>(locals.size() - 1);
    };
    const il::Local caller = add_local(ElementType::i);
    const TypeSignature returned = parse_method_signature(body.signature).expect("its signature").result;
    const auto result = returned.element == ElementType::void_type ? std::nullopt : std::optional(add_local(returned));

    // The probes cannot be taken out again, so after the trace they must not even be called.
    const il::Label entered = code.new_label(), left = code.new_label();
    const il::Code enter = il::Code{ldc_i8(reinterpret_cast<intptr_t>(live_forest_address())),
                                    conv_u(),
                                    ldind_i(),
                                    dup(),
                                    store(caller),
                                    brfalse(entered),
                                    ldc_i4(static_cast<int32_t>(*id))} +
                           call_of(&enter_probe, signatures.enter) + il::Code{store(caller), entered};
    const il::Code leave =
        il::Code{load(caller), brfalse(left), load(caller)} + call_of(&leave_probe, signatures.leave) + il::Code{left};
    il::wrap(code, {enter, leave, leave}, result).check();
    const il::Encoded encoded = il::encode(code, static_cast<uint16_t>(std::max(body.max_stack, probe_stack))).value();
    body.locals = write_locals_signature(locals).expect("its locals");
    split_into(body, encoded.bytes);
}

}  // namespace

std::vector<uint8_t> enter_probe_signature() { return native_signature(ElementType::i, ElementType::i4); }
std::vector<uint8_t> leave_probe_signature() { return native_signature(ElementType::void_type, ElementType::i); }

bool add_probes_if_wanted(DynamicBody& body, ProbeSignatures signatures, Selection& selection) {
    // The framework makes most for the application, such as its expression trees. These it makes for reflection.
    const Selection::Wish wish = selection.wish_for(body.name, !body.name.starts_with("InvokeStub_"));
    if (wish == Selection::Wish::none) return false;
    std::optional<Skip> skip = Skip::excluded;
    std::string name = body.name;
    try {
        if (wish != Selection::Wish::excluded) {
            il::Body code = il::decode(il::with_fat_header({body.code, body.exception_section})).value();
            skip = Selection::judge(code, wish);
            if (!skip) wrap_in_probes(body, code, signatures);
        }
    } catch (const std::exception& error) {
        skip = Skip::not_rewritable;
        name += std::string(": ") + error.what();
    }
    selection.count(skip, [&] { return name; });
    return !skip;
}

}  // namespace clrscope::agent
