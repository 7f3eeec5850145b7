// Functions from files that have only their names.
#include "formats/spelled_names.h"

#include <algorithm>

namespace clrscope::formats {
namespace {

// Other tools put files and states in brackets: `[libc.so.6]`, `[System.Linq.dll]`, `[vdso]`, `[Native Code]`.
bool spells_type(std::string_view inner) {
    if (inner.ends_with(']') || inner.ends_with('>')) return true;
    const std::string_view last = inner.substr(inner.rfind('.') + 1);
    const bool starts_as_type = !last.empty() && ((last[0] >= 'A' && last[0] <= 'Z') || last[0] == '<');
    return starts_as_type && last.find(' ') == std::string_view::npos;
}

// `Shop.Cart<T>.Add(T)` gives `Shop.Cart.Add`. A `<` that follows no name opens one, as in `Program.<Main>$`.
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

}  // namespace

// A dynamic method has no type, and mostly no dot.
profile::Function method_spelled(const std::string& name) {
    using profile::inlined_mark;
    const bool is_inlined = name.ends_with(inlined_mark);
    const std::string bare = without_arguments(name.substr(0, name.size() - (is_inlined ? inlined_mark.size() : 0)));
    const size_t type_end = std::min(bare.rfind('.'), bare.rfind(".."));
    return {.kind = profile::FrameKind::managed,
            .name = name,
            .glob_name = bare,
            .type = type_end == std::string::npos ? "" : bare.substr(0, type_end),
            .is_inlined = is_inlined};
}

profile::Function function_spelled(const std::string& name) {
    using profile::FrameKind;
    for (const FrameKind kind : {FrameKind::kernel, FrameKind::stub, FrameKind::truncated, FrameKind::unknown}) {
        auto function = profile::Function::bracketed(kind);
        if (function.name == name || (name.empty() && kind == FrameKind::unknown)) return function;
    }
    if (name.starts_with('[') && name.ends_with(']')) {
        const std::string inner = name.substr(1, name.size() - 2);
        if (spells_type(inner)) return {FrameKind::type, name, inner};
    }
    if (name[0] == '[' || name.find('!') != std::string::npos || name.find("::") != std::string::npos) {
        return {FrameKind::native, name, name};
    }
    return method_spelled(name);
}

}  // namespace clrscope::formats
