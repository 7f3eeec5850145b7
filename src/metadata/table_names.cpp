// Answers a NameSource's questions from metadata tables.
#include "metadata/table_names.h"

#include "metadata/cursor.h"

namespace clrscope::metadata {
namespace {

constexpr size_t most_generic_parameters = 1024;

// Hot reload and Reflection.Emit make tokens that the image lacks, so this is not always damage.
tl::unexpected<Failure> unreadable(const std::string& what, uint32_t token) {
    return fail("the assembly's metadata has no readable " + what + " with token 0x" + hex_word(token),
                "Check that the assembly is the one that the program ran.");
}

}  // namespace

Expected<TypeEntry> TableNames::type_named_by(Column name_space, Column name, uint32_t token) const {
    const auto name_space_text = tables_.string(name_space, row_of(token));
    const auto name_text = tables_.string(name, row_of(token));
    if (!tables_.has(name.table, token) || !name_space_text || !name_text) return unreadable("type", token);
    return TypeEntry{std::string(*name_space_text), std::string(*name_text)};
}

Expected<TypeEntry> TableNames::type_def(uint32_t token) const {
    auto type = type_named_by(columns::type_def_namespace, columns::type_def_name, token);
    const auto nestings = tables_.rows_referring_to(columns::nested_type, token);
    if (type && !nestings.empty()) type->enclosing = tables_.token(columns::nested_enclosing, nestings[0]);
    return type;
}

Expected<TypeEntry> TableNames::type_ref(uint32_t token) const {
    auto type = type_named_by(columns::type_ref_namespace, columns::type_ref_name, token);
    const uint32_t scope = tables_.token(columns::type_ref_scope, row_of(token));
    if (type && table_of(scope) == Table::type_ref) type->enclosing = scope;
    return type;
}

bool TableNames::is_value_type(uint32_t type_def) const {
    const auto name_of = [this](uint32_t token) {
        return (table_of(token) == Table::type_ref ? type_ref(token) : this->type_def(token))
            .value_or(TypeEntry{})
            .full_name();
    };
    const std::string base = name_of(tables_.token(columns::type_def_extends, row_of(type_def)));
    return base == "System.Enum" || (base == "System.ValueType" && name_of(type_def) != "System.Enum");
}

Expected<Bytes> TableNames::type_spec(uint32_t token) const {
    const auto signature = tables_.blob(columns::type_spec_signature, row_of(token));
    if (!tables_.has(Table::type_spec, token) || !signature) return unreadable("type", token);
    return *signature;
}

uint32_t TableNames::owner_of_method(uint32_t token) const {
    return token_of(Table::type_def, tables_.row_listing(columns::type_def_methods, row_of(token)));
}

Expected<MethodEntry> TableNames::method_def(uint32_t token) const {
    const auto name = tables_.string(columns::method_name, row_of(token));
    const auto signature = tables_.blob(columns::method_signature, row_of(token));
    if (!tables_.has(Table::method_def, token) || !name || !signature) return unreadable("method", token);
    return MethodEntry{std::string(*name), owner_of_method(token), *signature};
}

Expected<std::vector<std::string>> TableNames::generic_parameters(uint32_t owner) const {
    const auto rows = tables_.rows_referring_to(columns::generic_param_owner, owner);
    if (rows.size() > most_generic_parameters)
        return damaged("a type or method passes the limit of 1,024 generic parameters");
    std::vector<std::string> names(rows.size());
    for (const uint32_t row : rows) {
        const uint32_t position = tables_.number(columns::generic_param_number, row);
        const auto name = tables_.string(columns::generic_param_name, row);
        if (position >= names.size() || !name)
            return unreadable("generic parameter", token_of(Table::generic_param, row));
        names[position] = *name;
    }
    return names;
}

std::vector<uint32_t> TableNames::methods_named(uint32_t type_def, std::string_view name) const {
    std::vector<uint32_t> tokens;
    if (!tables_.has(Table::type_def, type_def)) return tokens;
    for (const uint32_t row : tables_.listed_rows(columns::type_def_methods, row_of(type_def))) {
        if (tables_.string(columns::method_name, row) == name) tokens.push_back(token_of(Table::method_def, row));
    }
    return tokens;
}

std::optional<ParameterEntry> TableNames::parameter(uint32_t method_def, uint32_t position) const {
    if (!tables_.has(Table::method_def, method_def)) return std::nullopt;
    for (const uint32_t row : tables_.listed_rows(columns::method_params, row_of(method_def))) {
        if (tables_.number(columns::param_sequence, row) != position) continue;
        return ParameterEntry{token_of(Table::param, row), tables_.number(columns::param_flags, row)};
    }
    return std::nullopt;
}

std::optional<Bytes> TableNames::custom_attribute(uint32_t owner, std::string_view type_name) const {
    for (const uint32_t row : tables_.rows_referring_to(columns::attribute_parent, owner)) {
        const uint32_t constructor = tables_.token(columns::attribute_constructor, row);
        const uint32_t type_token = table_of(constructor) == Table::member_ref
                                        ? tables_.token(columns::member_ref_parent, row_of(constructor))
                                        : owner_of_method(constructor);
        const auto type = table_of(type_token) == Table::type_ref ? type_ref(type_token) : type_def(type_token);
        if (type && type->full_name() == type_name) return tables_.blob(columns::attribute_value, row);
    }
    return std::nullopt;
}

}  // namespace clrscope::metadata
