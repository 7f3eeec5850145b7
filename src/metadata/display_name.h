// The names that users read and match, derived from a method's names in metadata.
#pragma once

#include <string>

#include "metadata/method_name.h"

namespace clrscope::metadata {

// Each accepts any content. None escapes it: that is the job of whatever prints the name.

// `Shop.Cart<T>.Line.Add(T)`, `Shop.Cart.Total.lambda#1(Line)`, `Shop.Cart.IDisposable.Dispose()`.
// A dynamic method has its own bare name.
std::string display_name(const MethodDescription& method);

// What a GLOB is matched against: `Shop.Cart.Line.Add`. Every member of a state machine has its source method's.
std::string glob_name(const MethodDescription& method);

// `Shop.Cart<T>.Line`: the type that the programmer wrote the code in. Empty for a dynamic method.
std::string type_display_name(const MethodDescription& method);

}  // namespace clrscope::metadata
