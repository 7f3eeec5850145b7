// A body's lines by number, with their operands and labels checked.
#pragma once

#include <cstdint>
#include <vector>

#include "clrscope/il/body.h"

namespace clrscope::il {

// A view. The constructor throws a Problem.
class Listing {
public:
    explicit Listing(const Body& body);

    uint32_t size() const { return static_cast<uint32_t>(lines_.size() - 1); }
    // Line `size()` is the end of the body.
    const Line& operator[](uint32_t number) const { return *lines_[number]; }

    bool is_marked(Label label) const;
    uint32_t number_of(Label marked) const { return numbers_[static_cast<size_t>(marked)]; }

private:
    void mark(const Line& line);
    void check(const Line& line) const;

    std::vector<const Line*> lines_;
    std::vector<uint32_t> numbers_;
};

}  // namespace clrscope::il
