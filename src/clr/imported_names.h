// Names from the runtime's own metadata, for a module that has no file to read: Reflection.Emit's.
#pragma once

#include <utility>

#include "clrscope/metadata_import.h"
#include "metadata/name_source.h"

namespace clrscope::clr {

class ImportedNames final : public metadata::NameSource {
public:
    explicit ImportedNames(MetaDataImport importer) : importer_(std::move(importer)) {}

    Expected<metadata::TypeEntry> type_def(uint32_t token) const override;
    Expected<metadata::TypeEntry> type_ref(uint32_t token) const override;
    Expected<Bytes> type_spec(uint32_t token) const override;
    Expected<metadata::MethodEntry> method_def(uint32_t token) const override;
    Expected<std::vector<std::string>> generic_parameters(uint32_t owner) const override;
    std::vector<uint32_t> methods_named(uint32_t type_def, std::string_view name) const override;
    std::optional<metadata::ParameterEntry> parameter(uint32_t method_def, uint32_t position) const override;
    std::optional<Bytes> custom_attribute(uint32_t owner, std::string_view type_name) const override;

private:
    MetaDataImport importer_;
};

}  // namespace clrscope::clr
