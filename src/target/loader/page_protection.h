// The protection of one page, as the system's own number.
#pragma once

#include <cstdint>
#include <optional>

namespace clrscope::loader {

// Gives what it was before. Nothing, and nothing is changed, if the system refuses.
std::optional<int> make_page_writable(uintptr_t address);
bool protect_page_at(uintptr_t address, int protection);

}  // namespace clrscope::loader
