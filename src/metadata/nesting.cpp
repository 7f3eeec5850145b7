// A type together with the types that it is nested in.
#include "metadata/nesting.h"

#include "metadata/cursor.h"
#include "metadata/token.h"

namespace clrscope::metadata {

Expected<Nesting> nesting_of(const NameSource& source, uint32_t type) {
    constexpr size_t deepest = 64;
    Nesting nesting;
    while (nesting.levels.size() < deepest) {
        auto entry = table_of(type) == Table::type_ref ? source.type_ref(type) : source.type_def(type);
        if (!entry) return fail(entry.error());
        const bool is_outermost = row_of(entry->enclosing) == 0;
        // Older compilers split any name at its last dot, even a nested type's.
        nesting.levels.insert(nesting.levels.begin(), {type, is_outermost ? entry->name : entry->full_name()});
        if (is_outermost) {
            nesting.name_space = std::move(entry->name_space);
            return nesting;
        }
        type = entry->enclosing;
    }
    return damaged("a type is nested in itself, or past the limit of 64 levels");
}

}  // namespace clrscope::metadata
