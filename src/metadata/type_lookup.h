// Finds a type in an assembly by its name.
#pragma once

#include <optional>
#include <string>

#include "metadata/nesting.h"
#include "metadata/table_names.h"

namespace clrscope::metadata {

// Its TypeDef token. Only the names in `type` count.
std::optional<uint32_t> find_type_def(const TableNames& names, const Nesting& type);

// For an async method or an iterator, the MoveNext of its state machine, which holds its code.
std::optional<uint32_t> move_next_of(const TableNames& names, uint32_t method);

// The name of the assembly to which this one forwards the type.
std::optional<std::string> forwarding_target(const Tables& tables, const Nesting& type);

// The name of the assembly in which a TypeRef is to be looked for. `type` is the TypeRef's nesting.
std::optional<std::string> referenced_assembly(const Tables& tables, const Nesting& type);

}  // namespace clrscope::metadata
