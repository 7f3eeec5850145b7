// Finds the method that a name in a call-chain profile stands for.
#include "callchain/resolve.h"

#include <fmt/format.h>

#include <algorithm>

#include "callchain/names.h"
#include "metadata/describe.h"
#include "metadata/display_name.h"

namespace clrscope::callchain {
namespace {

struct Definition {
    const Assembly* assembly = nullptr;
    uint32_t token = 0;
};

using Definitions = Expected<std::vector<Definition>>;

Expected<Definition> definition_in(const Assembly* assembly, const TypeName& type, const References& references) {
    // A chain of forwarders that is longer than the list of assemblies is a circle.
    for (size_t hops = 0; hops < references.files().size(); ++hops) {
        if (const auto token = assembly->find_type(type.levels)) return Definition{assembly, *token};
        const std::string* target = assembly->forwarding_target(type.levels[0]);
        if (!target) return fail(fmt::format("the assembly {} has no type {}", assembly->name(), type.definition()));
        assembly = references.named(*target);
        if (!assembly) {
            return fail(fmt::format("the type {} is forwarded to the assembly {}, which is not among the references",
                                    type.definition(), *target));
        }
    }
    return fail(fmt::format("the type {} is forwarded in a circle", type.definition()));
}

// At least one. `assembly` is empty to look in every reference.
Definitions definitions_of(const TypeName& type, const std::string& assembly, const References& references) {
    if (!assembly.empty()) {
        const Assembly* named = references.named(assembly);
        if (!named) return fail(fmt::format("the assembly {} is not among the references", assembly));
        return definition_in(named, type, references).map([](Definition found) { return std::vector{found}; });
    }
    std::vector<Definition> all;
    std::string reason = "no reference has the type " + type.definition();
    for (const Assembly* candidate : references.knowing(type.levels[0])) {
        const auto found = definition_in(candidate, type, references);
        if (found) all.push_back(*found);
        if (!found) reason = found.error().cause;
    }
    if (all.empty()) return fail(reason);
    return all;
}

Expected<std::string> instantiation_of(const TypeName& type, Definition definition, const References& references);

// `near` is the assembly of the type that it is an argument of.
Expected<std::string> argument_identity(const TypeName& argument, const Assembly* near, const References& references) {
    if (argument.definition() == shared_argument) return std::string(shared_argument) + argument.suffix;
    const Definitions found = definitions_of(argument, argument.assembly, references);
    if (!found) {
        // crossgen2 always has a core library. Checking a program's own names should not need one.
        const bool is_trusted = argument.levels[0].starts_with("System.") && !references.has_core_library();
        if (is_trusted) return argument.text();
        return fail("in a generic argument, " + found.error().cause);
    }
    const auto nearest = std::ranges::find(*found, near, &Definition::assembly);
    return instantiation_of(argument, nearest == found->end() ? found->front() : *nearest, references);
}

Expected<std::string> instantiation_of(const TypeName& type, Definition definition, const References& references) {
    const size_t arity =
        definition.assembly->names().generic_parameters(definition.token).value_or(std::vector<std::string>()).size();
    if (!type.arguments.empty() && type.arguments.size() != arity) {
        return fail(fmt::format("the type {} takes {} generic argument{}, not {}", type.definition(), arity,
                                arity == 1 ? "" : "s", type.arguments.size()));
    }
    std::string identity = fmt::format("{}:{:x}(", fmt::ptr(definition.assembly), definition.token);
    for (const TypeName& argument : type.arguments) {
        auto inner = argument_identity(argument, definition.assembly, references);
        if (!inner) return inner;
        identity += *inner + ';';
    }
    return identity + ')' + type.suffix;
}

std::string signature_of(const metadata::NameSource& names, uint32_t method) {
    return metadata::describe_method(names, method).map(metadata::display_name).value_or("one that cannot be read");
}

}  // namespace

Expected<Method> resolve(std::string_view name, const References& references) {
    const auto parsed = parse_method_name(name);
    if (!parsed) return fail(parsed.error());
    const auto& [file, type, method] = *parsed;
    if (!type.suffix.empty()) return fail("an array, pointer or reference type has no methods to compile");
    const Definitions definitions = definitions_of(type, type.assembly.empty() ? file : type.assembly, references);
    if (!definitions) return fail(definitions.error());

    for (const Definition& definition : *definitions) {
        const metadata::TableNames& names = definition.assembly->names();
        const std::vector<uint32_t> overloads = names.methods_named(definition.token, method);
        if (overloads.empty()) continue;
        const auto instantiation = instantiation_of(type, definition, references);
        if (!instantiation) return fail(instantiation.error());
        return Method{*instantiation + method, overloads.size(),
                      overloads.size() > 1 ? signature_of(names, overloads[0]) : ""};
    }
    return fail(fmt::format("the type {} has no method {}", type.definition(), method));
}

}  // namespace clrscope::callchain
