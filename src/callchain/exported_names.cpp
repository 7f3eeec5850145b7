// Names a profile's functions so that crossgen2 finds them.
#include "callchain/exported_names.h"

#include <unordered_map>

#include "callchain/names.h"

namespace clrscope::callchain {
namespace {

constexpr std::string_view core_library = "System.Private.CoreLib";

// Assemblies by the types that they define. A recording names no assembly for a generic argument, but it does for any
// method of that type that ran. The name is empty if several assemblies define the type.
using Homes = std::unordered_map<std::string, std::string>;

bool is_declared(const profile::Function& function) {
    return !function.declaration.types.empty() && !function.module.empty();
}

TypeName declaring_type(const profile::Function& function) {
    TypeName type{function.declaration.types};
    if (!function.name_space.empty()) type.levels[0].insert(0, function.name_space + '.');
    return type;
}

Homes homes_of(const std::vector<profile::Function>& functions) {
    Homes homes{{std::string(shared_argument), std::string(core_library)}};
    for (const profile::Function& function : functions) {
        if (!is_declared(function)) continue;
        std::string& home = homes.try_emplace(declaring_type(function).definition(), function.module).first->second;
        if (home != function.module) home.clear();
    }
    return homes;
}

// crossgen2 looks for an argument only in the method's assembly and the core library, unless it names another.
// Returns whether the home of every argument is known.
bool qualify_arguments(TypeName& type, const std::string& module, const Homes& homes) {
    bool all_known = true;
    for (TypeName& argument : type.arguments) {
        const auto home = homes.find(argument.definition());
        const bool is_known = home != homes.end() && !home->second.empty();
        if (is_known && home->second != module && home->second != core_library) argument.assembly = home->second;
        all_known = qualify_arguments(argument, module, homes) && is_known && all_known;
    }
    return all_known;
}

// Traces and Mono tell no instantiations. The shared one is what crossgen2 compiles of every generic type.
TypeName recorded_argument(const std::string& text) {
    const TypeName shared{{std::string(shared_argument)}};
    return text.find('?') == std::string::npos ? parse_type_name(text).value_or(shared) : shared;
}

// After an assembly, crossgen2 takes the last dot for the type's end. An explicit implementation has dots of its own.
bool can_follow_assembly(const std::string& method) {
    return method == ".ctor" || method == ".cctor" || method.find('.') == std::string::npos;
}

std::string exported_name(const profile::Function& function, const Homes& homes) {
    // An inlined method makes no call and takes none: its callees are its caller's.
    if (!is_declared(function) || function.is_inlined) return {};
    MethodName name{.type = declaring_type(function), .method = function.declaration.method};
    for (const std::string& argument : function.declaration.type_arguments) {
        name.type.arguments.push_back(recorded_argument(argument));
    }
    // Without an assembly crossgen2 tries each one, beside the core library, and so finds List`1[Shop.Price].
    const bool must_search = !qualify_arguments(name.type, function.module, homes) && function.module == core_library;
    if (!must_search && can_follow_assembly(name.method)) name.assembly = function.module;
    // A type's name that does not parse would end crossgen2 with an exception.
    std::string text = name.text();
    return parse_method_name(text) ? text : "";
}

}  // namespace

std::vector<std::string> exported_names(const std::vector<profile::Function>& functions) {
    const Homes homes = homes_of(functions);
    std::vector<std::string> names;
    names.reserve(functions.size());
    for (const profile::Function& function : functions) names.push_back(exported_name(function, homes));
    return names;
}

}  // namespace clrscope::callchain
