// Follows the depth of the evaluation stack along every path through a body.
#include "il/stack_depth.h"

#include <algorithm>

#include "il/problem.h"

namespace clrscope::il {
namespace {

struct StackEffect {
    int64_t pops = 0;
    int64_t pushes = 0;
};

StackEffect effect_of(const Line& line, const CallShapes& shapes) {
    const OpInfo& info = info_of(line.op);
    if (info.pops != by_signature) return {info.pops, info.pushes};
    const Result<CallShape> found = line.op == Op::ret ? shapes.own() : shapes.of(line.token());
    if (!found) throw problem_at(line, "needs a signature that cannot be read", found.error());
    const CallShape shape = found.value_or({});
    const int64_t results = shape.returns_value ? 1 : 0;
    if (line.op == Op::ret) return {results, 0};
    if (line.op == Op::newobj) return {shape.parameters, 1};
    return {int64_t{shape.parameters} + (shape.has_implicit_this ? 1 : 0) + (line.op == Op::calli ? 1 : 0), results};
}

class StackWalk {
public:
    StackWalk(const Listing& listing, const CallShapes& shapes)
        : listing_(listing), shapes_(shapes), depths_(listing.size(), unreached) {}

    void reach(uint32_t number, int64_t depth) {
        int32_t& known = depths_[number];
        if (known == depth) return;
        if (known != unreached) {
            throw problem_at(listing_[number], "is reached with " + std::to_string(known) + " on the stack, and with " +
                                                   std::to_string(depth));
        }
        if (depth > UINT16_MAX) throw problem_at(listing_[number], "has over 65,535 on the stack", HResult::too_big);
        known = static_cast<int32_t>(depth);
        pending_.push_back(number);
    }

    void finish() {
        while (!pending_.empty()) {
            const uint32_t number = pending_.back();
            pending_.pop_back();
            step(number);
        }
    }

    int32_t depth_before(uint32_t number) const { return depths_[number]; }
    // Whatever pushes goes on to another line, so the depths before the lines hold the greatest.
    uint16_t greatest() const { return static_cast<uint16_t>(std::ranges::max(depths_)); }

private:
    static constexpr int32_t unreached = -1;

    void step(uint32_t number) {
        const Line& line = listing_[number];
        const OpInfo& info = info_of(line.op);
        const auto [pops, pushes] = effect_of(line, shapes_);
        const int64_t before = depths_[number];
        const bool must_take_all = info.flow == Flow::exit || line.op == Op::endfilter || line.op == Op::localloc;
        if (pops > before || (must_take_all && pops != before)) {
            throw problem_at(line, "takes " + std::to_string(pops) + " from a stack of " + std::to_string(before));
        }
        const int64_t after = info.flow == Flow::leave ? 0 : before - pops + pushes;
        for (const Label target : line.targets()) reach(listing_.number_of(target), after);
        if (info.falls_through()) reach(number + 1, after);
    }

    const Listing& listing_;
    const CallShapes& shapes_;
    std::vector<int32_t> depths_;
    std::vector<uint32_t> pending_;
};

}  // namespace

uint16_t max_stack_of(const Listing& listing, const std::vector<Region>& regions, const CallShapes& shapes) {
    StackWalk walk(listing, shapes);
    walk.reach(0, 0);
    for (const Region& region : regions) {
        const bool gets_exception = region.kind == RegionKind::typed_catch || region.kind == RegionKind::filter;
        walk.reach(listing.number_of(region.handler_begin), gets_exception ? 1 : 0);
        if (region.kind == RegionKind::filter) walk.reach(listing.number_of(region.filter_begin), 1);
    }
    walk.finish();
    for (const Region& region : regions) {
        const uint32_t first = listing.number_of(region.try_begin);
        if (walk.depth_before(first) > 0)
            throw problem_at(listing[first], "starts a try block with values on the stack");
    }
    return walk.greatest();
}

}  // namespace clrscope::il
