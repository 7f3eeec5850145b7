// How a call-chain profile spells types and methods.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/failure.h"

namespace clrscope::callchain {

// What crossgen2 compiles a generic type for, in place of any reference type.
constexpr std::string_view shared_argument = "System.__Canon";

// In reflection's syntax: "Shop.Cart`1+Line[System.Int32]", "System.Lazy`1[[Shop.Price, Shop]]".
struct TypeName {
    std::vector<std::string> levels;  // without escapes, outermost first; that one has the namespace
    std::vector<TypeName> arguments;
    std::string suffix;    // of an array, pointer or reference: "[]", "[,]*"
    std::string assembly;  // its simple name, if one is given

    // Without arguments, suffix or assembly.
    std::string definition() const;
    std::string text() const;
};

// "Shop.Cart!Add", or with a file "Shop.dll!Shop.Cart.Add".
struct MethodName {
    std::string assembly;  // "Shop", or empty in the first form
    TypeName type;
    std::string method;

    std::string text() const;
};

// A failure's cause says what is wrong with the name.
Expected<TypeName> parse_type_name(std::string_view text);
Expected<MethodName> parse_method_name(std::string_view text);

}  // namespace clrscope::callchain
