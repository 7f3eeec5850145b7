// Takes apart the names that compilers give to generic types, closures, lambdas and state machines.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace clrscope::metadata {

struct GenericName {
    std::string_view stem;
    size_t arity = 0;
};

// "List`1" is {"List", 1}. The arity leaves out the parameters of enclosing types.
GenericName split_arity(std::string_view type_name);

// C# compilers write <ORIGIN>SUFFIX, where the origin may be such a name itself: "<<Total>b__3_0>d".
struct GeneratedName {
    std::string_view origin;
    std::string_view suffix;
};

std::optional<GeneratedName> split_generated(std::string_view name);

// The metadata name of the method that a C# or Visual Basic state machine was made from.
std::optional<std::string> state_machine_origin(std::string_view type_name);

// A C# class that holds lambdas and the variables that they capture.
bool is_closure(std::string_view type_name);

// A type's name without its arity, or the prefix that makes a C# `file` type unique.
std::string_view written_type_name(std::string_view type_name);

}  // namespace clrscope::metadata
