// Spells loaded classes as C# does.
#include "clr/class_names.h"

#include "metadata/type_speller.h"

namespace clrscope::clr {
namespace {

// Generic recursion can nest arguments without end, and double a name's length at each level.
constexpr int deepest_class = 64;
constexpr std::size_t longest_arguments = std::size_t{32} << 10;

Expected<std::string> spell_class(const metadata::NameSource& source, Token type,
                                  const std::vector<std::string>& arguments, bool with_namespaces) {
    auto names = source.generic_parameters(type.value());
    if (!names) return fail(names.error());
    for (std::size_t index = 0; index < std::min(arguments.size(), names->size()); ++index) {
        if (!arguments[index].empty()) (*names)[index] = arguments[index];
    }
    return metadata::TypeSpeller(source, {.type_parameters = *names, .with_namespaces = with_namespaces})
        .spell_definition(type.value());
}

}  // namespace

Result<std::string> ClassNames::name_of(ClassId type) {
    if (depth_ == deepest_class) return HResult::too_big;
    const auto array = runtime_.is_array_class(type);
    if (!array) return array.error();
    ++depth_;
    Result<std::string> name = *array ? array_name(**array) : defined_name(type);
    --depth_;
    return name;
}

Result<std::vector<std::string>> ClassNames::argument_names(const std::vector<ClassId>& arguments) {
    std::vector<std::string> names;
    std::size_t length = 0;
    for (const ClassId argument : arguments) {
        Result<std::string> name = name_of(argument);
        // No pointer can be an argument, so this is a generic parameter.
        if (name.error() == HResult::class_id_is_composite) name = "";
        if (!name) return name.error();
        if (*name == (with_namespaces_ ? "System.__Canon" : "__Canon")) name = "";
        length += name->size();
        if (length > longest_arguments) return HResult::too_big;
        names.push_back(std::move(*name));
    }
    return names;
}

Result<std::string> ClassNames::array_name(const ArrayClassInfo& array) {
    Result<std::string> item = name_of(array.element_class);
    // The runtime tells no more of these than their kind.
    if (item.error() == HResult::class_id_is_composite) {
        item = array.element_type == ElementType::ptr      ? "?*"
               : array.element_type == ElementType::fn_ptr ? "delegate*<?>"
                                                           : "?";
    }
    if (!item) return item;
    // Nor does it tell T[*] from T[].
    return metadata::array_name(std::move(*item), array.rank, true);
}

Result<std::string> ClassNames::defined_name(ClassId type) {
    const auto info = runtime_.get_class_id_info2(type);
    if (!info) return info.error();
    const auto arguments = argument_names(info->type_arguments);
    if (!arguments) return arguments.error();
    return modules_.ask(info->module, [&](const metadata::NameSource& source) {
        return spell_class(source, info->token, *arguments, with_namespaces_);
    });
}

}  // namespace clrscope::clr
