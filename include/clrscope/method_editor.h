// One method of a running program: its body to edit, and the two ways to hand that back to the runtime.
#pragma once

#include <utility>
#include <vector>

#include "clrscope/callback_arguments.h"
#include "clrscope/il/codec.h"
#include "clrscope/il/op.h"
#include "clrscope/il/wrap.h"
#include "clrscope/module_tokens.h"

namespace clrscope {

// Leaves out abstract methods, P/Invokes and those that the runtime implements.
Result<std::vector<ModuleMethod>> methods_with_il(const Runtime& runtime, ModuleId module);

// RewritingProfiler opens these and hands them back for you, at the right times.
class MethodEditor {
public:
    // Decodes the body that the runtime has, which after replace_body() is the new one, or else `body`.
    static il::Outcome<MethodEditor> open(const Runtime& runtime, ModuleMethod method, Blob body = {});

    ModuleMethod method() const { return method_; }
    const MethodSignature& signature() const { return signature_; }
    const ModuleTokens& tokens() const { return tokens_; }
    il::Body& body() { return body_; }
    const il::Body& body() const { return body_; }

    Result<std::vector<TypeSignature>> locals() const;
    // It starts as zero only if body().init_locals is set.
    Result<il::Local> add_local(TypeSignature type);
    // il::wrap, with a new local for the result.
    il::Outcome<> wrap(const il::Probes& probes);

    // il::encode, after checking that the method has the arguments and locals, and the module the tokens, in use.
    il::Outcome<il::Encoded> encode() const;

    // Each gives the runtime the new body and its offset map. If the body does not encode, the method stays as it was.
    // For good, and for every instantiation and tier. Call it once, in the method's first jit_compilation_started.
    il::Outcome<> replace_body(FunctionId function) const;
    // In get_rejit_parameters.
    il::Outcome<> replace_body(const FunctionControl& control) const;

private:
    MethodEditor(const Runtime& runtime, ModuleMethod method, ModuleTokens tokens, MethodSignature signature,
                 il::Body body)
        : runtime_(runtime),
          method_(method),
          tokens_(std::move(tokens)),
          signature_(std::move(signature)),
          body_(std::move(body)) {}

    il::Outcome<il::Encoded> encode_for_runtime() const;

    Runtime runtime_;
    ModuleMethod method_;
    ModuleTokens tokens_;
    MethodSignature signature_;
    il::Body body_;
};

}  // namespace clrscope
