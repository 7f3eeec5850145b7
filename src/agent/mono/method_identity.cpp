// Which method some code is, in a form that needs nothing more from Mono.
#include "agent/mono/method_identity.h"

#include <algorithm>

#include "metadata/type_speller.h"

namespace clrscope::agent {
namespace {

// Mono has no call that tells, but starts a wrapper's name with its kind: "(wrapper alloc)".
std::string wrapper_label_of(mono::Method method) {
    const std::string name = method.full_name();
    return name.starts_with("(wrapper ") ? name.substr(0, name.find(')') + 1) : "";
}

// The `extern` method that a wrapper stands for. The wrapper takes `this` as a parameter.
mono::Method declaration_behind(mono::Method wrapper) {
    const auto count = static_cast<int>(wrapper.parameters().size());
    const mono::Method found = wrapper.get_class().find_method(std::string(wrapper.name()).c_str(), count);
    return found || count == 0 ? found
                               : wrapper.get_class().find_method(std::string(wrapper.name()).c_str(), count - 1);
}

metadata::MethodName emitted_name_of(mono::Method method) {
    metadata::MethodName name{.name = std::string(method.name())};
    for (mono::Class owner = method.get_class(); owner; owner = owner.enclosing()) {
        name.types.emplace(name.types.begin(), owner.name());
        name.name_space = owner.name_space();
    }
    for (const mono::Type type : method.parameters()) name.parameters.push_back(brief_name_of(type));
    return name;
}

MethodIdentity named(metadata::MethodName name) {
    return {.name = std::make_shared<metadata::MethodName>(std::move(name))};
}

}  // namespace

MethodIdentity identity_of(mono::Method method, const LoadedImages& images) {
    if (!method.token().is_nil()) {
        auto home = images.find(method.get_class().image());
        return home ? MethodIdentity{std::move(home), method.token().value()} : named(emitted_name_of(method));
    }
    const std::string label = wrapper_label_of(method);
    const mono::Method declared = label == "(wrapper managed-to-native)" ? declaration_behind(method) : mono::Method();
    if (declared && !declared.token().is_nil()) return identity_of(declared, images);
    const bool is_dynamic = label.empty() || label == "(wrapper dynamic-method)";
    return named({.name = (is_dynamic ? "" : label + " ") + std::string(method.name())});
}

std::optional<std::string> dynamic_method_name(mono::Method method) {
    const bool is_dynamic = method.token().is_nil() && wrapper_label_of(method) == "(wrapper dynamic-method)";
    return is_dynamic ? std::optional(std::string(method.name())) : std::nullopt;
}

std::string brief_name_of(mono::Type type) {
    mono::Class outermost = type.get_class();
    while (const mono::Class inner = outermost.array_element()) outermost = inner;
    while (const mono::Class outer = outermost.enclosing()) outermost = outer;
    const std::string full = type.name();

    std::string brief = type.is_by_ref() ? "ref " : "";
    for (size_t start = 0; start < full.size();) {
        const size_t end = std::min(full.find_first_of("<>,[]*&", start), full.size());
        const std::string_view word = std::string_view(full).substr(start, end - start);
        // Of a generic argument, nothing tells the namespace from an enclosing type.
        const size_t name_space = outermost.name_space().size();
        const size_t kept =
            start == 0 ? std::min(name_space + (name_space == 0 ? 0 : 1), word.size()) : word.rfind('.') + 1;
        brief += metadata::keyword_for(word).value_or(word.substr(kept));
        if (end < full.size() && full[end] != '&') brief += full[end];
        const bool is_between_arguments =
            end + 1 < full.size() && full[end] == ',' && full[end + 1] != ',' && full[end + 1] != ']';
        if (is_between_arguments) brief += ' ';
        start = end + 1;
    }
    return brief;
}

}  // namespace clrscope::agent
