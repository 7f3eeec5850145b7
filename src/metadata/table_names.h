// Answers a NameSource's questions from metadata tables.
#pragma once

#include "metadata/name_source.h"
#include "metadata/tables.h"

namespace clrscope::metadata {

class TableNames final : public NameSource {
public:
    explicit TableNames(const Tables& tables) : tables_(tables) {}

    const Tables& tables() const { return tables_; }
    bool is_value_type(uint32_t type_def) const;

    Expected<TypeEntry> type_def(uint32_t token) const override;
    Expected<TypeEntry> type_ref(uint32_t token) const override;
    Expected<Bytes> type_spec(uint32_t token) const override;
    Expected<MethodEntry> method_def(uint32_t token) const override;
    Expected<std::vector<std::string>> generic_parameters(uint32_t owner) const override;
    std::vector<uint32_t> methods_named(uint32_t type_def, std::string_view name) const override;
    std::optional<ParameterEntry> parameter(uint32_t method_def, uint32_t position) const override;
    std::optional<Bytes> custom_attribute(uint32_t owner, std::string_view type_name) const override;

private:
    Expected<TypeEntry> type_named_by(Column name_space, Column name, uint32_t token) const;
    uint32_t owner_of_method(uint32_t token) const;

    Tables tables_;
};

}  // namespace clrscope::metadata
