// Tells which methods, and where in their IL, an instruction of CoreCLR's code belongs to.
#include "agent/coreclr/il_places.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "agent/coreclr/call_sites.h"
#include "agent/coreclr/code_header.h"
#include "agent/coreclr/ready_to_run.h"

namespace clrscope::agent {
namespace {

// Past this many boundaries and methods, about 2 MB, all are forgotten and read again as they are needed.
constexpr size_t most_kept_entries = 150'000;
constexpr size_t entries_for_a_method = 12;

}  // namespace

std::vector<IlPlace> IlPlaces::in_compiled(FunctionVersion method, Address start, uint32_t offset, bool is_call,
                                           bool is_optimised) {
    const auto known = codes_.find(start);
    const Code& code = known != codes_.end() ? known->second : keep(start, read_compiled(method, start, is_optimised));
    std::vector<IlPlace> places{{method.function, il_place_at(code.boundaries, offset)}};
    const IlBoundary* const own = boundary_at(code.boundaries, offset);
    // An epilog makes no call, so this is a rarely run statement that the JIT has put after it, without a boundary.
    if (is_call && own && own->il_offset == IlBoundary::epilog) return {{method.function}};
    const IlBoundary* const statement = boundary_at(is_call ? code.owners.of_calls : code.owners.of_work, offset);
    // A statement ends at the next one, and at an epilog or code of the JIT's own.
    if (!statement || (own && !own->is_in_il() && own->native_offset > statement->native_offset)) return places;

    const auto place_of = [](uint32_t il_offset) { return il_offset < IlBoundary::epilog ? il_offset + 1 : 0; };
    uint32_t il_offset = statement->il_offset;
    for (uint32_t index = statement->inlinee; index != 0;) {
        const Inlinee& inlinee = code.methods[index];
        places.insert(places.begin() + 1, {inlinee.function, place_of(il_offset)});
        index = inlinee.caller;
        il_offset = inlinee.call_offset;
    }
    // The call may be in a later statement, which has no boundary.
    if (is_call && !code.is_rewritten) places.front().il_place = std::max(places.front().il_place, place_of(il_offset));
    return places;
}

uint32_t IlPlaces::in_precompiled(const PrecompiledImage& image, Address start, uint32_t offset) {
    const auto known = codes_.find(start);
    const Code& code = known != codes_.end() ? known->second : keep(start, {read_precompiled(image, start)});
    return il_place_at(code.boundaries, offset);
}

void IlPlaces::forget() {
    codes_.clear();
    kept_entries_ = 0;
}

IlPlaces::Code IlPlaces::read_compiled(FunctionVersion method, Address start, bool is_optimised) {
    const auto stored = is_code_header_known(runtime_version_) ? debug_info_of_code(memory_, start) : std::nullopt;
    // The runtime would know nothing of such code either.
    if (stored == Address{0} || methods_.define(method.function).is_dynamic) return {};
    auto info = stored ? read_jit_debug_info(memory_, *stored, runtime_version_, method.function) : std::nullopt;
    if (!info && !std::exchange(has_noted_fallback_, true)) {
        definitions_.note(
            {"This clrscope cannot read the runtime's own debug information for some methods, so what they "
             "inline has no frames: upgrade clrscope."});
    }
    if (!info) return {boundaries_from_runtime(start)};

    const bool is_rewritten = method.rejit != ReJitId{} || methods_.has_replaced_body(method.function);
    // --async rewrites two of these, whose lines are not worth what asking the runtime leaves in it.
    if (is_rewritten && methods_.define(method.function).is_of_core_library) return {};
    Code code{is_rewritten ? boundaries_from_runtime(start) : std::move(info->boundaries), is_rewritten};
    InlineTree& tree = info->tree;
    if (tree.methods.size() < 2 && (is_rewritten || !is_optimised)) return code;
    if (tree.methods.empty()) {
        tree.methods.push_back({method.function});
        std::ranges::copy_if(code.boundaries, std::back_inserter(tree.boundaries), &IlBoundary::is_in_il);
    }
    std::vector<IlOutline> outlines;
    outlines.reserve(tree.methods.size());
    for (const Inlinee& each : tree.methods) {
        outlines.push_back(outlines.empty() && is_rewritten ? IlOutline{} : methods_.outline_of(each.function));
    }
    find_call_sites(tree, outlines, runtime_version_);
    code.owners = statement_owners(tree, outlines);
    code.methods = std::move(tree.methods);
    return code;
}

std::vector<IlBoundary> IlPlaces::read_precompiled(const PrecompiledImage& image, Address start) {
    if (!is_code_header_known(runtime_version_)) return boundaries_from_runtime(start);
    const auto [index, is_new] = debug_indexes_.try_emplace(image.extent.begin);
    if (is_new) index->second = debug_index_of_image(memory_, image.extent.begin);
    const auto entry = std::ranges::lower_bound(image.parts, start - image.extent.begin, {},
                                                [](const FunctionEntry& each) { return Address{each.front()}; });
    const auto stored =
        index->second ? debug_info_of_entry(memory_, *index->second, entry - image.parts.begin()) : std::nullopt;
    auto info = stored ? read_precompiled_debug_info(memory_, *stored, runtime_version_) : std::nullopt;
    return std::move(info).value_or(DebugInfo{}).boundaries;
}

std::vector<IlBoundary> IlPlaces::boundaries_from_runtime(Address start) const {
    std::vector<IlBoundary> boundaries;
    for (const IlToNativeMapEntry& entry : runtime_.get_il_to_native_mapping3(start).value_or({})) {
        // The last one may end at 0. Of several that begin together, one has the code.
        if (entry.native_end_offset != entry.native_start_offset)
            boundaries.push_back({entry.native_start_offset, entry.il_offset});
    }
    std::ranges::stable_sort(boundaries, {}, &IlBoundary::native_offset);
    return boundaries;
}

const IlPlaces::Code& IlPlaces::keep(Address start, Code code) {
    if (kept_entries_ > most_kept_entries) forget();
    kept_entries_ +=
        entries_for_a_method + code.boundaries.size() + code.methods.size() + 2 * code.owners.of_work.size();
    return codes_.insert_or_assign(start, std::move(code)).first->second;
}

}  // namespace clrscope::agent
