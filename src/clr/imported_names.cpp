// Answers a NameSource's questions through IMetaDataImport2.
#include "clr/imported_names.h"

#include <cstdio>

namespace clrscope::clr {
namespace {

auto unreadable_token(uint32_t token, HResult code) {
    char number[16];
    std::snprintf(number, sizeof number, "0x%08x", token);
    return fail(std::string("the runtime cannot read token ") + number + ": " + to_string(code));
}

// The importer takes a token's row and ignores its kind, so a token of another table would name the wrong thing.
template <class Typed>
Result<Typed> typed_token(uint32_t token) {
    const std::optional<Typed> typed = Token(token).as<Typed>();
    if (!typed) return HResult::invalid_argument;
    return *typed;
}

// The importer joins namespace and name with a dot. Generated names have dots of their own, inside angle brackets,
// and a nested type has no namespace.
metadata::TypeEntry type_entry(const std::string& full_name, Token enclosing) {
    if (!enclosing.is_nil()) return {{}, full_name, enclosing.value()};
    std::size_t joint = std::string::npos;
    int depth = 0;
    for (std::size_t i = 0; i < full_name.size(); ++i) {
        if (full_name[i] == '<') ++depth;
        if (full_name[i] == '>') --depth;
        if (full_name[i] == '.' && depth <= 0) joint = i;
    }
    if (joint == std::string::npos) return {{}, full_name, 0};
    return {full_name.substr(0, joint), full_name.substr(joint + 1), 0};
}

}  // namespace

Expected<metadata::TypeEntry> ImportedNames::type_def(uint32_t token) const {
    const auto props =
        typed_token<TypeDefToken>(token).and_then([&](auto type) { return importer_.get_type_def_props(type); });
    if (!props) return unreadable_token(token, props.error());
    const auto enclosing = importer_.get_nested_class_props(TypeDefToken{token});
    if (!enclosing && enclosing.error() != HResult::record_not_found) return unreadable_token(token, enclosing.error());
    return type_entry(props->name, enclosing.value_or({}));
}

Expected<metadata::TypeEntry> ImportedNames::type_ref(uint32_t token) const {
    const auto props =
        typed_token<TypeRefToken>(token).and_then([&](auto type) { return importer_.get_type_ref_props(type); });
    if (!props) return unreadable_token(token, props.error());
    return type_entry(props->name, props->resolution_scope.as<TypeRefToken>().value_or(TypeRefToken{}));
}

Expected<Bytes> ImportedNames::type_spec(uint32_t token) const {
    const auto signature =
        typed_token<TypeSpecToken>(token).and_then([&](auto type) { return importer_.get_type_spec_from_token(type); });
    if (!signature) return unreadable_token(token, signature.error());
    return *signature;
}

Expected<metadata::MethodEntry> ImportedNames::method_def(uint32_t token) const {
    const auto props =
        typed_token<MethodDefToken>(token).and_then([&](auto method) { return importer_.get_method_props(method); });
    if (!props) return unreadable_token(token, props.error());
    // The importer gives a global method no owner, where the tables give it the first type, <Module>.
    constexpr uint32_t module_type = 0x02000001;
    const Token owner = props->type;
    return metadata::MethodEntry{props->name, owner.is_nil() ? module_type : owner.value(), props->signature};
}

Expected<std::vector<std::string>> ImportedNames::generic_parameters(uint32_t owner) const {
    const auto parameters = importer_.enum_generic_params(Token(owner));
    if (!parameters) return unreadable_token(owner, parameters.error());
    // A table that is still being written need not be sorted.
    std::vector<std::string> names(parameters->size());
    for (const GenericParamToken each : *parameters) {
        const auto props = importer_.get_generic_param_props(each);
        if (!props) return unreadable_token(Token(each).value(), props.error());
        if (props->index >= names.size()) return unreadable_token(Token(each).value(), HResult::bad_metadata);
        names[props->index] = props->name;
    }
    return names;
}

std::vector<uint32_t> ImportedNames::methods_named(uint32_t type_def, std::string_view name) const {
    std::vector<uint32_t> tokens;
    for (const Token method : importer_.enum_methods_with_name(TypeDefToken{type_def}, name).value_or({})) {
        tokens.push_back(method.value());
    }
    return tokens;
}

std::optional<metadata::ParameterEntry> ImportedNames::parameter(uint32_t method_def, uint32_t position) const {
    const auto token = importer_.get_param_for_method_index(MethodDefToken{method_def}, position);
    const auto props = token.and_then([&](ParamDefToken found) { return importer_.get_param_props(found); });
    if (!props) return std::nullopt;
    return metadata::ParameterEntry{Token(*token).value(), static_cast<uint32_t>(props->attributes)};
}

std::optional<Bytes> ImportedNames::custom_attribute(uint32_t owner, std::string_view type_name) const {
    return importer_.get_custom_attribute_by_name(Token(owner), type_name).value_or(std::nullopt);
}

}  // namespace clrscope::clr
