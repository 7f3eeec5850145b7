// Remembers, for each address met on a stack, its frame and its unwind rule.
#include "agent/unwind/code_map.h"

#include <algorithm>

#include "agent/unwind/instructions.h"

namespace clrscope::agent {

using CodeBytes = std::array<uint8_t, 8>;

Site CodeMap::learn(Address address, Position position) {
    std::optional<Located> located;
    const bool is_wary = is_unloading_ && is_trying_leftovers_;
    for (auto source = sources_.begin(); !located && source != sources_.end(); ++source) {
        if (!is_wary || (*source)->is_safe_during_unloads()) located = (*source)->locate(address, position);
    }
    if (!located && is_wary) return {};

    // An emulator keeps that code outside any module.
    if (!located && is_signal_return(address)) located = {{Rule::Kind::signal_frame}, {recording::FrameKind::stub}};

    Site site;
    if (located) {
        site = {located->rule, definitions_.define(located->frame)};
        site.inlined = static_cast<uint8_t>(std::min<size_t>(located->inlined.size(), UINT8_MAX));
        for (const auto& frame : std::span(located->inlined).first(site.inlined)) definitions_.define(frame);
        site.method = located->frame.method;
        site.is_handler = located->is_handler;
        site.is_owned = true;
        site.offset = located->frame.offset;
    } else {
        // A thread ran here, it is still mapped, and it is no method: it is code that the runtime generated.
        const bool is_stub = position == Position::interrupted && memory_.read<uint8_t>(address);
        site.frame = definitions_.define(
            recording::FrameRecord{is_stub ? recording::FrameKind::stub : recording::FrameKind::unknown});
    }
    sites_.insert(key_of(address, position), site);
    return site;
}

bool CodeMap::is_return_address(Address address) {
    if (const Site* known = sites_.find(key_of(address, Position::returned_to))) return known->is_owned;
    const auto before = memory_.read<CodeBytes>(address - sizeof(CodeBytes));
    if (!(before && ends_in_call(*before)) && !is_signal_return(address)) return false;
    return learn(address, Position::returned_to).is_owned;
}

bool CodeMap::is_signal_return(Address address) const { return memory_.read<CodeBytes>(address) == signal_return_code; }

void CodeMap::forget_definitions() {
    sites_.clear();
    for (CodeSource* source : sources_) source->forget_definitions();
}

void CodeMap::forget_unloaded_code() {
    std::vector<AddressRange> unloaded;
    for (CodeSource* source : sources_) source->take_unloaded(unloaded);
    if (unloaded.empty()) return;

    // Stubs go away with their methods, and nobody says where they were.
    sites_.erase_if([&](uint64_t key, const Site& site) {
        return !site.is_owned ||
               std::ranges::any_of(unloaded, [&](AddressRange gone) { return gone.contains(key >> 2); });
    });
}

}  // namespace clrscope::agent
