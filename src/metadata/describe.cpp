// Names methods and types from their tokens.
#include "metadata/describe.h"

#include <array>

#include "metadata/cursor.h"
#include "metadata/generated_name.h"
#include "metadata/nesting.h"
#include "metadata/signature_parser.h"
#include "metadata/type_speller.h"

namespace clrscope::metadata {
namespace {

std::optional<Bytes> compiler_attribute(const NameSource& source, uint32_t owner, std::string_view name) {
    return source.custom_attribute(owner, std::string("System.Runtime.CompilerServices.").append(name));
}

// A signature says only that a parameter is a reference.
std::string_view reference_keyword(const NameSource& source, uint32_t method, uint32_t position) {
    constexpr uint32_t in = 1;
    constexpr uint32_t out = 2;
    const auto parameter = source.parameter(method, position);
    const uint32_t direction = parameter ? parameter->flags & (in | out) : 0;
    if (direction == out) return "out";
    if (direction != in) return "ref";
    if (compiler_attribute(source, parameter->token, "IsReadOnlyAttribute")) return "in";
    return compiler_attribute(source, parameter->token, "RequiresLocationAttribute") ? "ref readonly" : "ref";
}

Expected<> add_parameters(const NameSource& source, uint32_t token, Bytes blob, SpellingScope scope, MethodName& name) {
    const auto signature = SignatureParser::parse(blob, &SignatureParser::method);
    if (!signature) return fail(signature.error());
    TypeSpeller speller(source, scope);
    for (const TypeSignature& parameter : signature->parameters) {
        auto text = speller.spell(parameter);
        if (!text) return fail(text.error());
        if (parameter.element == ElementType::by_ref) {
            const auto position = static_cast<uint32_t>(name.parameters.size() + 1);
            text->replace(0, text->find(' '), reference_keyword(source, token, position));
        }
        name.parameters.push_back(std::move(*text));
    }
    if (signature->convention == CallingConvention::variable_arguments) name.parameters.emplace_back("__arglist");
    return {};
}

struct NamedMethod {
    MethodName name;
    Nesting owner;
};

using Arguments = std::span<const GenericArgument>;

// Arguments of another count than the parameters' are not theirs.
void substitute(MethodName& name, Arguments arguments, std::string GenericArgument::* spelling) {
    const size_t of_type = arguments.size() - name.method_parameters.size();
    if (of_type != name.type_parameters.size() && of_type != 0) return;
    for (size_t index = 0; index < arguments.size(); ++index) {
        const std::string& argument = arguments[index].*spelling;
        if (argument.empty()) continue;
        (index < of_type ? name.type_parameters[index] : name.method_parameters[index - of_type]) = argument;
    }
}

Expected<NamedMethod> name_method(const NameSource& source, uint32_t token, Arguments arguments) {
    auto method = source.method_def(token);
    if (!method) return fail(method.error());
    auto owner = nesting_of(source, method->owner);
    if (!owner) return fail(owner.error());
    auto type_parameters = source.generic_parameters(method->owner);
    if (!type_parameters) return fail(type_parameters.error());
    auto method_parameters = source.generic_parameters(token);
    if (!method_parameters) return fail(method_parameters.error());

    MethodName name{
        owner->name_space, {}, std::move(*type_parameters), std::move(method->name), std::move(*method_parameters)};
    for (const Nesting::Level& level : owner->levels) name.types.push_back(level.name);
    substitute(name, arguments, &GenericArgument::brief);
    const SpellingScope scope{owner->levels, name.type_parameters, name.method_parameters};
    const auto added = add_parameters(source, token, method->signature, scope, name);
    if (!added) return fail(added.error());
    substitute(name, arguments, &GenericArgument::full);
    return NamedMethod{std::move(name), std::move(*owner)};
}

// The attribute's one argument is a type's name, with a backslash before each comma or bracket: "Shop.Cart+<Save>d__3".
bool has_state_machine(const NameSource& source, uint32_t method, const std::string& type_name) {
    constexpr std::array attributes{"AsyncStateMachineAttribute", "IteratorStateMachineAttribute",
                                    "AsyncIteratorStateMachineAttribute"};
    for (const char* const attribute : attributes) {
        const auto value = compiler_attribute(source, method, attribute);
        if (!value) continue;
        Cursor arguments(*value, 2);
        std::string argument(text_of(arguments.take(arguments.compressed())));
        std::erase(argument, '\\');
        return argument.ends_with('+' + type_name);
    }
    return false;
}

std::optional<uint32_t> source_of_state_machine(const NameSource& source, const Nesting& type) {
    const std::string& type_name = type.levels.back().name;
    const auto origin = state_machine_origin(type_name);
    if (!origin || type.levels.size() < 2) return std::nullopt;
    const auto overloads = source.methods_named(type.levels[type.levels.size() - 2].token, *origin);
    // Trimming can remove the attribute, and old frameworks lack it.
    if (overloads.size() == 1) return overloads[0];
    for (const uint32_t overload : overloads) {
        if (has_state_machine(source, overload, type_name)) return overload;
    }
    return std::nullopt;
}

}  // namespace

Expected<MethodDescription> describe_method(const NameSource& source, uint32_t token, Arguments arguments) {
    auto method = name_method(source, token, arguments);
    if (!method) return fail(method.error());
    MethodDescription description{std::move(method->name)};
    if (description.compiled.name != "MoveNext") return description;
    if (const auto written = source_of_state_machine(source, method->owner)) {
        // A state machine repeats the generic parameters of its method's type, and then those of the method.
        if (auto origin = name_method(source, *written, arguments)) description.source = std::move(origin->name);
    }
    return description;
}

std::optional<uint32_t> source_of_move_next(const NameSource& source, uint32_t token) {
    const auto method = source.method_def(token);
    if (!method || method->name != "MoveNext") return std::nullopt;
    const auto owner = nesting_of(source, method->owner);
    return owner ? source_of_state_machine(source, *owner) : std::nullopt;
}

bool is_async(const NameSource& source, uint32_t token) {
    return compiler_attribute(source, token, "AsyncStateMachineAttribute").has_value();
}

bool is_iterator(const NameSource& source, uint32_t token) {
    return compiler_attribute(source, token, "IteratorStateMachineAttribute") ||
           compiler_attribute(source, token, "AsyncIteratorStateMachineAttribute");
}

Expected<std::string> metadata_type_name(const NameSource& source, uint32_t type_def) {
    const auto nesting = nesting_of(source, type_def);
    if (!nesting) return fail(nesting.error());
    std::string name = nesting->name_space.empty() ? "" : nesting->name_space + '.';
    for (const Nesting::Level& level : nesting->levels) name.append(level.name).append("+");
    name.pop_back();
    return name;
}

}  // namespace clrscope::metadata
