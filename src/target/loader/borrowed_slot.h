// Stands in, for a while, for one function of a table that may lie in read-only memory.
#pragma once

#include <optional>

namespace clrscope::loader {

class BorrowedSlot {
public:
    // Nothing, and nothing is changed, if the system will not let the slot be written.
    static std::optional<BorrowedSlot> take(const void* slot, const void* stand_in);

    // Puts back the function, and the protection of its page. It cannot fail, as the page is still writable.
    void restore() const noexcept;

private:
    const void** slot_ = nullptr;
    const void* original_ = nullptr;
    int protection_ = 0;
};

}  // namespace clrscope::loader
