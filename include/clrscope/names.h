// Beside Runtime::name_of: a function's name in parts, and signatures as text.
#pragma once

#include <string>
#include <vector>

#include "clrscope/runtime.h"
#include "clrscope/signature.h"

namespace clrscope {

// A function as it was compiled, where name_of shows it as it was written. A dynamic method has only `method`.
struct NameParts {
    std::string type;                            // as name_of spells a class: "Shop.Cart<int>.<SaveAsync>d__3"
    std::string method;                          // as metadata has it: "MoveNext", ".ctor", "<Total>b__3_0"
    std::vector<std::string> generic_arguments;  // the method's own
    std::vector<std::string> parameters;         // without namespaces: "out int", "List<Line>"

    bool operator==(const NameParts&) const = default;
};

Result<NameParts> name_parts_of(const Runtime& runtime, FunctionId function, FrameInfo frame = {});

// `System.Collections.Generic.List<T>[]` and `int (Shop.Line, ref T)`. The tokens are `module`'s. `owner` is the
// TypeDef or MethodDef whose generic parameters are meant; without one they are `!0` and `!!0`.
Result<std::string> spell_type(const Runtime& runtime, ModuleId module, const TypeSignature& type, Token owner = {});
Result<std::string> spell_signature(const Runtime& runtime, ModuleId module, const MethodSignature& method,
                                    Token owner = {});

}  // namespace clrscope
