// Patterns in which `*` stands for any text and every other character for itself.
#include "base/glob.h"

namespace clrscope {

// Not fnmatch, which would read `[kernel]` as a set of letters.
bool glob_matches(std::string_view glob, std::string_view text) {
    size_t star = glob.find('*');
    if (star == std::string_view::npos) return glob == text;
    if (!text.starts_with(glob.substr(0, star))) return false;
    text.remove_prefix(star);
    for (;;) {
        glob.remove_prefix(star + 1);
        star = glob.find('*');
        if (star == std::string_view::npos) return text.ends_with(glob);
        const size_t found = text.find(glob.substr(0, star));
        if (found == std::string_view::npos) return false;
        text.remove_prefix(found + star);
    }
}

}  // namespace clrscope
