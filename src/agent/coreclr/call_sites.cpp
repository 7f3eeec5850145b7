// Finds the method and the instruction that call each inlined method.
#include "agent/coreclr/call_sites.h"

#include <algorithm>
#include <map>

namespace clrscope::agent {
namespace {

// For each method, the statement of its caller whose code comes last before its own.
std::vector<uint32_t> statements_before(const InlineTree& tree) {
    std::vector<uint32_t> before(tree.methods.size(), IlBoundary::unmapped);
    std::vector<uint32_t> latest(tree.methods.size(), 0);
    for (const IlBoundary& boundary : tree.boundaries) {
        latest[boundary.inlinee] = boundary.il_offset;
        for (uint32_t at = boundary.inlinee; at != 0 && before[at] == IlBoundary::unmapped;
             at = tree.methods[at].caller)
            before[at] = latest[tree.methods[at].caller];
    }
    return before;
}

class CallSites {
public:
    CallSites(InlineTree& tree, std::span<const IlOutline> outlines, bool has_offsets)
        : tree_(tree), outlines_(outlines), has_offsets_(has_offsets) {
        for (uint32_t index = 0; index < outlines.size(); ++index) {
            for (const IlStep& step : outlines[index].steps) {
                if (!step.callee.empty()) calls_[{index, step.callee}].offsets.push_back(step.offset);
            }
        }
    }

    void find_callers() {
        std::vector<Inlinee>& methods = tree_.methods;
        std::vector<bool> is_linked(methods.size());
        for (uint32_t caller = 0; caller < methods.size(); ++caller) {
            for (uint32_t at = methods[caller].last_callee; at > caller; at = methods[at].earlier_sibling) {
                methods[at].caller = caller;
                is_linked[at] = true;
            }
        }
        for (uint32_t index = 1; index < methods.size(); ++index) {
            Inlinee& method = methods[index];
            if (!is_linked[index])
                method.caller =
                    method.earlier_sibling != 0 ? methods[method.earlier_sibling].caller : likely_caller(index);
            ++calls_to(index, method.caller).inlined;
        }
    }

    // The JIT numbers a method's inlinees in the order of its IL.
    void find_offsets() {
        const std::vector<uint32_t> before = statements_before(tree_);
        std::vector<uint32_t> earliest(outlines_.size(), 0);
        for (uint32_t index = 1; index < outlines_.size(); ++index) {
            Inlinee& method = tree_.methods[index];
            auto& [offsets, inlined, found] = calls_to(index, method.caller);
            auto call = offsets.end();
            if (offsets.size() == inlined) {
                call = offsets.begin() + static_cast<ptrdiff_t>(found++);
            } else if (offsets.size() == 1) {
                call = offsets.begin();  // it guessed more than one target
            } else if (before[index] != IlBoundary::unmapped) {
                call = std::ranges::lower_bound(offsets, std::max(earliest[method.caller], before[index]));
            }
            method.call_offset = call == offsets.end() ? IlBoundary::unmapped : *call;
            if (call != offsets.end()) earliest[method.caller] = *call + 1;
        }
    }

private:
    struct NamedCalls {
        std::vector<uint32_t> offsets;
        size_t inlined = 0;
        size_t found = 0;
    };

    // A delegate's target is inlined where the IL calls Invoke.
    NamedCalls& calls_to(uint32_t callee, uint32_t caller) {
        const auto named = calls_.find({caller, outlines_[callee].name});
        return named != calls_.end() ? named->second : calls_[{caller, "Invoke"}];
    }

    // As the order is depth first, it is the method before, or one that that is inlined into.
    uint32_t likely_caller(uint32_t callee) {
        uint32_t caller = callee - 1;
        for (; caller != 0; caller = tree_.methods[caller].caller) {
            const uint32_t last = tree_.methods[caller].last_callee;
            const NamedCalls& calls = calls_to(callee, caller);
            const bool has_call = has_offsets_
                                      ? std::ranges::binary_search(calls.offsets, tree_.methods[callee].call_offset)
                                      : calls.inlined < calls.offsets.size();
            if (has_call && (last == 0 || last > callee)) break;
        }
        return caller;
    }

    InlineTree& tree_;
    std::span<const IlOutline> outlines_;
    bool has_offsets_;
    std::map<std::pair<uint32_t, std::string_view>, NamedCalls> calls_;  // by caller and name
};

}  // namespace

void find_call_sites(InlineTree& tree, std::span<const IlOutline> outlines, unsigned runtime_version) {
    const bool has_offsets = runtime_version < 10;
    CallSites sites(tree, outlines, has_offsets);
    sites.find_callers();
    if (!has_offsets) sites.find_offsets();
}

}  // namespace clrscope::agent
