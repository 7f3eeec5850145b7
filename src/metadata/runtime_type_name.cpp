// Spells a type as C# would, from the name that a runtime's event gives it.
#include "metadata/runtime_type_name.h"

#include <algorithm>

namespace clrscope::metadata {

std::string respell_runtime_type_name(std::string_view name) {
    std::string spelled;
    std::string closers;
    for (size_t at = 0; at < name.size(); ++at) {
        const char each = name[at];
        if (each == '`') {
            at = std::min(name.find_first_not_of("0123456789", at + 1), name.size()) - 1;
        } else if (each == '[') {
            const bool is_array = at + 1 == name.size() || name.substr(at + 1, 1).find_first_of("],*") == 0;
            spelled += is_array ? '[' : '<';
            closers += is_array ? ']' : '>';
        } else if (each == ']' && !closers.empty()) {
            spelled += closers.back();
            closers.pop_back();
        } else if (each == ',' && closers.ends_with('>')) {
            spelled += ", ";
        } else {
            spelled += each == '+' ? '.' : each;
        }
    }
    return spelled;
}

}  // namespace clrscope::metadata
