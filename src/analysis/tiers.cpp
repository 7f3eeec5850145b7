// How much ran in each kind of code: the JIT's tiers, precompiled code, native code and the kernel.
#include "analysis/tiers.h"

namespace clrscope::analysis {
namespace {

size_t share_index_of(const Entry& entry) {
    switch (entry.tier) {
        case profile::Tier::unoptimised: return 0;
        case profile::Tier::precompiled: return 1;
        case profile::Tier::optimised: return 2;
        case profile::Tier::none: break;
    }
    if (entry.kind == profile::FrameKind::native) return 3;
    return entry.kind == profile::FrameKind::kernel ? 4 : 5;
}

}  // namespace

std::vector<TierShare> tier_shares(const CallTree& tree, Order order) {
    std::vector<TierShare> shares{
        {"unoptimised", true}, {"precompiled", true}, {"optimised", true}, {"native"}, {"kernel"}, {"other"}};
    for (const HotMethod& method : hot_methods(tree, order)) {
        TierShare& share = shares[share_index_of(tree.entries[method.entry])];
        share.self += method.self;
        share.methods.push_back(method);
    }
    return shares;
}

}  // namespace clrscope::analysis
