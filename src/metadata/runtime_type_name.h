// Spells a type as C# would, from the name that a runtime's event gives it.
#pragma once

#include <string>
#include <string_view>

namespace clrscope::metadata {

// "Shop.Cart`1+Line[System.Int32][]" becomes "Shop.Cart.Line<System.Int32>[]".
std::string respell_runtime_type_name(std::string_view name);

}  // namespace clrscope::metadata
