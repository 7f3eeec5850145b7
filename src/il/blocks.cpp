// The tree of try blocks, filters and handlers, and the rules on passing between them (ECMA-335 I.12.4.2).
#include "il/blocks.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "il/format.h"
#include "il/problem.h"

namespace clrscope::il {
namespace {

// It bounds the cost of checking each branch.
constexpr uint32_t deepest_block = 1000;

Problem bad_region(size_t region, const std::string& what, std::optional<uint32_t> offset = {}) {
    return {HResult::invalid_argument, "region " + std::to_string(region) + ' ' + what, offset};
}

bool catches(const Region& region) {
    return region.kind == RegionKind::typed_catch || region.kind == RegionKind::filter;
}

}  // namespace

Blocks::Blocks(const std::vector<Region>& regions, const Listing& listing) : regions_(regions), listing_(listing) {
    if (regions.size() > format::most_regions) throw too_many_regions();
    nest(blocks_of_regions());
    for (const Block& block : blocks_) {
        if (block.kind == Kind::method || block.parent == blocks_[try_blocks_[block.region]].parent) continue;
        throw bad_region(block.region, "has its try block and handler in different blocks",
                         listing[block.begin].offset);
    }
}

// Outer ones first.
std::vector<Blocks::Block> Blocks::blocks_of_regions() const {
    std::vector<Block> blocks;
    for (uint32_t index = 0; index < regions_.size(); ++index) {
        const auto add = [&](Label begin, Label end, Kind kind) {
            if (!listing_.is_marked(begin) || !listing_.is_marked(end)) {
                throw bad_region(index, "has a label that no code marks");
            }
            const Block block{listing_.number_of(begin), listing_.number_of(end), kind, index};
            if (block.begin >= block.end) throw bad_region(index, "has an empty block", listing_[block.begin].offset);
            blocks.push_back(block);
        };
        const Region& region = regions_[index];
        const bool is_cleanup = region.kind == RegionKind::finally || region.kind == RegionKind::fault;
        add(region.try_begin, region.try_end, Kind::guarded);
        add(region.handler_begin, region.handler_end, is_cleanup ? Kind::cleanup : Kind::catcher);
        if (region.kind == RegionKind::filter) add(region.filter_begin, region.handler_begin, Kind::filter);
        if (region.kind == RegionKind::typed_catch &&
            (region.caught_type.is_nil() || !accepts(OperandKind::type, region.caught_type.kind()))) {
            throw bad_region(index, "catches something that is not a type");
        }
    }
    std::ranges::sort(blocks, {}, [](const Block& block) {
        return std::tuple(block.begin, UINT32_MAX - block.end, block.kind, block.region);
    });
    return blocks;
}

void Blocks::nest(const std::vector<Block>& blocks) {
    blocks_.push_back({0, listing_.size()});
    try_blocks_.resize(regions_.size());
    innermost_.reserve(listing_.size());
    uint32_t open = 0;
    auto next = blocks.begin();
    for (uint32_t line = 0; line < listing_.size(); ++line) {
        while (!blocks_[open].holds(line)) open = blocks_[open].parent;
        for (; next != blocks.end() && next->begin == line; ++next) {
            const Block outer = blocks_[open];
            const bool is_same = outer.kind != Kind::method && outer.begin == line && outer.end == next->end;
            if (next->end > outer.end || (is_same && outer.kind != Kind::guarded)) {
                throw bad_region(next->region, "overlaps region " + std::to_string(outer.region),
                                 listing_[line].offset);
            }
            if (outer.kind == Kind::filter) throw bad_region(next->region, "is inside a filter", listing_[line].offset);
            if (is_same && !(catches(regions_[next->region]) && catches(regions_[outer.region]))) {
                throw bad_region(
                    next->region,
                    "shares its try block with region " + std::to_string(outer.region) +
                        ", which only catches may; put a finally or a fault around the other's handler too",
                    listing_[line].offset);
            }
            if (outer.depth == deepest_block) {
                throw Problem{HResult::too_big, "blocks nest past the limit of 1,000", listing_[line].offset};
            }
            if (!is_same) {
                blocks_.push_back({line, next->end, next->kind, next->region, open, outer.depth + 1});
                open = static_cast<uint32_t>(blocks_.size() - 1);
            }
            if (next->kind == Kind::guarded) try_blocks_[next->region] = open;
        }
        innermost_.push_back(open);
    }
}

// Control may enter a try block at its first line. This is the block that it must be in, or get to, before that.
uint32_t Blocks::block_outside_entered_tries(uint32_t from, uint32_t to) const {
    uint32_t block = innermost_[to];
    while (blocks_[block].kind == Kind::guarded && blocks_[block].begin == to && !blocks_[block].holds(from)) {
        block = blocks_[block].parent;
    }
    return block;
}

bool Blocks::is_within(uint32_t line, std::initializer_list<Kind> kinds) const {
    for (uint32_t block = innermost_[line]; block != 0; block = blocks_[block].parent) {
        if (std::ranges::count(kinds, blocks_[block].kind) != 0) return true;
    }
    return false;
}

void Blocks::check_leave(uint32_t from, uint32_t to) const {
    const uint32_t goal = block_outside_entered_tries(from, to);
    for (uint32_t index = innermost_[from]; index != goal; index = blocks_[index].parent) {
        const Block& block = blocks_[index];
        if (block.kind == Kind::method) throw problem_at(listing_[from], "leads into the middle of a block");
        // Visual Basic's `Resume` goes from a catch back into its try block.
        if (block.kind == Kind::catcher && blocks_[try_blocks_[block.region]].holds(to)) return;
        if (block.kind == Kind::cleanup || block.kind == Kind::filter) {
            throw problem_at(listing_[from], "leads out of a finally, a fault or a filter");
        }
    }
}

void Blocks::check_line(uint32_t number) const {
    const Line& line = listing_[number];
    const OpInfo& info = info_of(line.op);
    const Block& block = blocks_[innermost_[number]];
    const auto stays_in_block = [&](uint32_t to) {
        return block_outside_entered_tries(number, to) == innermost_[number];
    };

    if (info.falls_through()) {
        if (number + 1 == listing_.size()) throw problem_at(line, "goes on past the end of the method");
        if (!stays_in_block(number + 1)) throw problem_at(line, "goes on across the boundary of a block");
    }
    for (const Label target : line.targets()) {
        if (info.flow == Flow::leave) {
            check_leave(number, listing_.number_of(target));
        } else if (!stays_in_block(listing_.number_of(target))) {
            throw problem_at(line, "branches across the boundary of a block, which only `leave` may");
        }
    }
    const bool is_tail_call = line.has_prefix(Op::tail);
    if ((info.flow == Flow::exit || is_tail_call) && block.kind != Kind::method) {
        throw problem_at(line, "is inside a region");
    }
    if (is_tail_call && (!info.falls_through() || listing_[number + 1].op != Op::ret)) {
        throw problem_at(line, "is not followed by `ret`");
    }
    if (line.op == Op::endfinally && block.kind != Kind::cleanup) {
        throw problem_at(line, "is not in a finally or a fault");
    }
    if (line.op == Op::endfilter && (block.kind != Kind::filter || number + 1 != block.end)) {
        throw problem_at(line, "is not at the end of a filter");
    }
    if (line.op == Op::rethrow && !is_within(number, {Kind::catcher})) throw problem_at(line, "is not in a catch");
    if (line.op == Op::localloc && is_within(number, {Kind::catcher, Kind::cleanup, Kind::filter})) {
        throw problem_at(line, "is inside a handler");
    }
}

void Blocks::check_flow() const {
    if (block_outside_entered_tries(listing_.size(), 0) != 0) {
        throw problem_at(listing_[0], "starts both the method and a handler");
    }
    for (uint32_t number = 0; number < listing_.size(); ++number) check_line(number);
}

std::vector<Region> Blocks::ordered_regions() const {
    // For each block, the first region that owns a block around it.
    std::vector<uint32_t> first_outer(blocks_.size(), UINT32_MAX);
    for (size_t index = 1; index < blocks_.size(); ++index) {
        const uint32_t parent = blocks_[index].parent;
        if (parent != 0) first_outer[index] = std::min(first_outer[parent], blocks_[parent].region);
    }
    std::vector<uint32_t> order(regions_.size());
    std::iota(order.begin(), order.end(), 0);
    if (std::ranges::any_of(order, [&](uint32_t region) { return first_outer[try_blocks_[region]] < region; })) {
        std::ranges::sort(order, {}, [&](uint32_t region) {
            return std::tuple(deepest_block - blocks_[try_blocks_[region]].depth, try_blocks_[region], region);
        });
    }
    std::vector<Region> ordered;
    ordered.reserve(order.size());
    for (const uint32_t region : order) ordered.push_back(regions_[region]);
    return ordered;
}

}  // namespace clrscope::il
