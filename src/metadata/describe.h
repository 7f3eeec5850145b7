// Names methods and types from their tokens.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "metadata/method_name.h"
#include "metadata/name_source.h"

namespace clrscope::metadata {

// What stands for a generic parameter. An empty one leaves the parameter's own name.
struct GenericArgument {
    std::string full;   // between angle brackets: "Shop.Line"
    std::string brief;  // in a list of parameters: "Line"
};

// `token` is a MethodDef's. `arguments` are for the generic parameters of its type and then its own, or
// for its own alone.
Expected<MethodDescription> describe_method(const NameSource& source, uint32_t token,
                                            std::span<const GenericArgument> arguments = {});

// If the method is the MoveNext of an async method or an iterator, the method that the programmer wrote.
std::optional<uint32_t> source_of_move_next(const NameSource& source, uint32_t token);

// By the attribute that a compiler gives the method that the programmer wrote. An async iterator is an iterator.
bool is_async(const NameSource& source, uint32_t token);
bool is_iterator(const NameSource& source, uint32_t token);

// "System.Collections.Generic.Dictionary`2+Enumerator"
Expected<std::string> metadata_type_name(const NameSource& source, uint32_t type_def);

}  // namespace clrscope::metadata
