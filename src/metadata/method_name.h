// A method's name in parts, as metadata has it. Recordings store this; what users read is derived from it.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace clrscope::metadata {

struct MethodName {
    std::string name_space;                      // "Shop"
    std::vector<std::string> types;              // outermost first: {"Cart`1", "Line"}; none for a dynamic method
    std::vector<std::string> type_parameters;    // of the innermost type, which repeats those of the outer: {"T"}
    std::string name;                            // "Add", ".ctor", "<Total>b__3_0"
    std::vector<std::string> method_parameters;  // the method's own generic parameters
    std::vector<std::string> parameters;         // as C# spells them, without namespaces: {"ref int", "List<T>"}

    bool operator==(const MethodName&) const = default;
};

struct MethodDescription {
    MethodName compiled;
    // For the MoveNext of an async method or an iterator, the method that the programmer wrote.
    std::optional<MethodName> source;

    bool operator==(const MethodDescription&) const = default;
};

}  // namespace clrscope::metadata
