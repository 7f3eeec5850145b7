// The few questions that naming a method asks of a module's metadata. Each has its match in IMetaDataImport2.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/failure.h"
#include "base/file.h"

namespace clrscope::metadata {

struct TypeEntry {
    std::string name_space;  // "System.Collections.Generic"
    std::string name;        // "List`1"
    uint32_t enclosing = 0;  // the token of the type that it is nested in, or 0

    std::string full_name() const { return name_space.empty() ? name : name_space + '.' + name; }
};

struct MethodEntry {
    std::string name;
    uint32_t owner = 0;  // a TypeDef token
    Bytes signature;
};

struct ParameterEntry {
    uint32_t token = 0;
    uint32_t flags = 0;  // ParamAttributes
};

// Blobs stay valid for as long as the source does.
class NameSource {
public:
    virtual ~NameSource() = default;

    virtual Expected<TypeEntry> type_def(uint32_t token) const = 0;
    // `enclosing` is the resolution scope if that is a TypeRef, and 0 otherwise.
    virtual Expected<TypeEntry> type_ref(uint32_t token) const = 0;
    virtual Expected<Bytes> type_spec(uint32_t token) const = 0;
    virtual Expected<MethodEntry> method_def(uint32_t token) const = 0;
    // The names, in order, for a TypeDef or a MethodDef.
    virtual Expected<std::vector<std::string>> generic_parameters(uint32_t owner) const = 0;

    // The rest only refine a name, so what cannot be read counts as absent.

    virtual std::vector<uint32_t> methods_named(uint32_t type_def, std::string_view name) const = 0;
    // The first parameter is at position 1.
    virtual std::optional<ParameterEntry> parameter(uint32_t method_def, uint32_t position) const = 0;
    // The value blob of the attribute whose type has this full name: "System.ObsoleteAttribute".
    virtual std::optional<Bytes> custom_attribute(uint32_t owner, std::string_view type_name) const = 0;
};

}  // namespace clrscope::metadata
