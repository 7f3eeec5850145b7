// Functions from files that have only their names.
#include "formats/spelled_names.h"

namespace clrscope::formats {

// A `<` that follows no name opens one, as in `Program.<Main>$`.
std::string without_arguments(std::string_view name) {
    std::string bare;
    size_t depth = 0;
    for (const char letter : name) {
        if (depth == 0 && letter == '(' && !bare.empty()) break;
        if (letter == '<' && (depth > 0 || (!bare.empty() && bare.back() != '.' && bare.back() != '<'))) {
            ++depth;
        } else if (depth == 0) {
            bare += letter;
        } else if (letter == '>') {
            --depth;
        }
    }
    return bare;
}

profile::Function function_spelled(const std::string& name) {
    using profile::FrameKind;
    for (const FrameKind kind : {FrameKind::kernel, FrameKind::stub, FrameKind::truncated, FrameKind::unknown}) {
        auto function = profile::Function::bracketed(kind);
        if (function.name == name || (name.empty() && kind == FrameKind::unknown)) return function;
    }
    if (name[0] == '[' || name.find('!') != std::string::npos || name.find("::") != std::string::npos) {
        return {FrameKind::native, name, name};
    }
    return {FrameKind::managed, name, without_arguments(name)};
}

}  // namespace clrscope::formats
