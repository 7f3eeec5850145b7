// Reads a method's body from the runtime, and hands the edited one back with its offset map.
#include "clrscope/method_editor.h"

#include <algorithm>

#include "clr/body_metadata.h"

namespace clrscope {
namespace {

// ECMA-335 II.23.2.6
constexpr std::size_t most_locals = 0xfffe;

std::vector<IlMapEntry> offset_map_of(const il::Encoded& encoded) {
    std::vector<IlMapEntry> map;
    map.reserve(encoded.offsets.size());
    for (const auto [old_offset, new_offset] : encoded.offsets) map.push_back({old_offset, new_offset});
    return map;
}

// A runtime without its debugger takes no map, and has no use for one.
Status unless_unneeded(Status of_map) { return of_map.code() == HResult::debugging_disabled ? ok : of_map; }

bool has_il(const RvaProps& method) {
    return method.rva != 0 &&
           (method.impl_attributes & MethodImplAttributes::code_type_mask) == MethodImplAttributes::il;
}

}  // namespace

Result<std::vector<ModuleMethod>> methods_with_il(const Runtime& runtime, ModuleId module) {
    return runtime.get_module_meta_data(module).transform([&](const MetaDataImport& importer) {
        std::vector<ModuleMethod> methods;
        for (std::uint32_t value = 0x06000001; importer.is_valid_token(Token(value)); ++value) {
            const MethodDefToken token{value};
            if (importer.get_rva(token).transform(has_il).value_or(false)) methods.push_back({module, token});
        }
        return methods;
    });
}

il::Outcome<MethodEditor> MethodEditor::open(const Runtime& runtime, ModuleMethod method, Blob body) try {
    ModuleTokens tokens = ModuleTokens::open(runtime, method.module).value();
    const MethodProps props = tokens.importer().get_method_props(method.token).value();
    if (has_flags(props.impl_attributes, MethodImplAttributes::async)) {
        return il::Problem{HResult::not_implemented, "the IL of a runtime-async method does not follow its signature"};
    }
    MethodSignature signature = parse_method_signature(props.signature).value();
    if (body.empty()) body = runtime.get_il_function_body(method.module, method.token).value();
    return il::decode(body).transform([&](il::Body decoded) {
        return MethodEditor(runtime, method, std::move(tokens), std::move(signature), std::move(decoded));
    });
} catch (const HResultError& error) {
    return error.code();
}

Result<std::vector<TypeSignature>> MethodEditor::locals() const {
    if (Token(body_.locals).is_nil()) return std::vector<TypeSignature>();
    return tokens_.importer().get_sig_from_token(body_.locals).and_then(parse_locals_signature);
}

Result<il::Local> MethodEditor::add_local(TypeSignature type) {
    Result<std::vector<TypeSignature>> types = locals();
    if (!types) return types.error();
    if (types->size() >= most_locals) return HResult::too_big;
    types->push_back(std::move(type));
    return write_locals_signature(*types)
        .and_then([&](Blob blob) { return tokens_.emitter().get_token_from_sig(blob); })
        .transform([&](SignatureToken token) {
            body_.locals = token;
            return static_cast<il::Local>(types->size() - 1);
        });
}

il::Outcome<> MethodEditor::wrap(const il::Probes& probes) {
    if (signature_.result.element == ElementType::void_type) return il::wrap(body_, probes, std::nullopt);
    const Result<il::Local> result = add_local(signature_.result);
    if (!result) return result.error();
    return il::wrap(body_, probes, *result);
}

il::Outcome<il::Encoded> MethodEditor::encode() const {
    const il::CallShape own{static_cast<std::uint32_t>(signature_.parameters.size()),
                            signature_.has_this && !signature_.explicit_this,
                            signature_.result.element != ElementType::void_type};
    const Result<std::vector<TypeSignature>> types = locals();
    if (!types) return il::Problem{types.error(), "the signature of the locals cannot be read"};
    const std::size_t argument_count = own.parameters + (own.has_implicit_this ? 1 : 0);
    return clr::check_operands(body_, tokens_.importer(), argument_count, types->size()).and_then([&] {
        return il::encode(body_, clr::ImportedShapes(tokens_.importer(), own));
    });
}

il::Outcome<il::Encoded> MethodEditor::encode_for_runtime() const {
    il::Outcome<il::Encoded> encoded = encode();
    if (!encoded) return encoded;
    const Status applied = runtime_.get_module_info2(method_.module).and_then([&](const ModuleInfo2& module) {
        // The runtime expects such a module to grow, and applying would register its types a second time.
        return has_flags(module.flags, ModuleFlags::dynamic) ? ok : runtime_.apply_meta_data(method_.module);
    });
    if (!applied) return applied.error();
    return encoded;
}

// In both, the body goes last: the JIT uses it as soon as it is set.
il::Outcome<> MethodEditor::replace_body(FunctionId function) const {
    return encode_for_runtime().and_then([&](const il::Encoded& encoded) {
        return runtime_.get_il_function_body_allocator(method_.module)
            .and_then([&](const MethodMalloc& allocator) { return allocator.alloc(encoded.bytes.size()); })
            .and_then([&](MethodMemory memory) {
                std::ranges::copy(encoded.bytes, memory.bytes.begin());
                return unless_unneeded(runtime_.set_il_instrumented_code_map(function, true, offset_map_of(encoded)))
                    .and_then([&] { return runtime_.set_il_function_body(method_.module, method_.token, memory); });
            });
    });
}

il::Outcome<> MethodEditor::replace_body(const FunctionControl& control) const {
    return encode_for_runtime().and_then([&](const il::Encoded& encoded) {
        return unless_unneeded(control.set_il_instrumented_code_map(offset_map_of(encoded))).and_then([&] {
            return control.set_il_function_body(encoded.bytes);
        });
    });
}

}  // namespace clrscope
