// The tree of try blocks, filters and handlers, and the rules on passing between them (ECMA-335 I.12.4.2).
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

#include "il/listing.h"

namespace clrscope::il {

// A view. The constructor throws a Problem unless the regions nest.
class Blocks {
public:
    Blocks(const std::vector<Region>& regions, const Listing& listing);

    // Throws a Problem if control can enter or leave a block in a way that the JIT refuses, even in dead code.
    void check_flow() const;
    // Inner ones first, as the runtime needs. An order that is already so is kept.
    std::vector<Region> ordered_regions() const;

private:
    // A block and one inside it can have the same lines only in this order.
    enum class Kind : uint8_t { method, catcher, cleanup, filter, guarded };

    struct Block {
        uint32_t begin = 0;
        uint32_t end = 0;
        Kind kind = Kind::method;
        uint32_t region = 0;  // the first, where several share a try block
        uint32_t parent = 0;
        uint32_t depth = 0;

        bool holds(uint32_t line) const { return line >= begin && line < end; }
    };

    std::vector<Block> blocks_of_regions() const;
    void nest(const std::vector<Block>& blocks);
    uint32_t block_outside_entered_tries(uint32_t from, uint32_t to) const;
    bool is_within(uint32_t line, std::initializer_list<Kind> kinds) const;
    void check_leave(uint32_t from, uint32_t to) const;
    void check_line(uint32_t number) const;

    const std::vector<Region>& regions_;
    const Listing& listing_;
    std::vector<Block> blocks_;         // each after its parent; the first is the whole method
    std::vector<uint32_t> innermost_;   // for each line
    std::vector<uint32_t> try_blocks_;  // for each region
};

}  // namespace clrscope::il
