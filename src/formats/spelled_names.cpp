// Functions from files that have only their names.
#include "formats/spelled_names.h"

namespace clrscope::formats {
namespace {

// Other tools put files and states in brackets: `[libc.so.6]`, `[System.Linq.dll]`, `[vdso]`, `[Native Code]`.
bool spells_type(std::string_view inner) {
    if (inner.ends_with(']') || inner.ends_with('>')) return true;
    const std::string_view last = inner.substr(inner.rfind('.') + 1);
    const bool starts_as_type = !last.empty() && ((last[0] >= 'A' && last[0] <= 'Z') || last[0] == '<');
    return starts_as_type && last.find(' ') == std::string_view::npos;
}

}  // namespace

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
    if (name.starts_with('[') && name.ends_with(']')) {
        const std::string inner = name.substr(1, name.size() - 2);
        if (spells_type(inner)) return {FrameKind::type, name, inner};
    }
    if (name[0] == '[' || name.find('!') != std::string::npos || name.find("::") != std::string::npos) {
        return {FrameKind::native, name, name};
    }
    constexpr std::string_view inlined = " [inlined]";
    const bool is_inlined = name.ends_with(inlined);
    const std::string bare = without_arguments(name.substr(0, name.size() - (is_inlined ? inlined.size() : 0)));
    return {.kind = FrameKind::managed, .name = name, .glob_name = bare, .is_inlined = is_inlined};
}

}  // namespace clrscope::formats
