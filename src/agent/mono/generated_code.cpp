// The code that Mono has generated, from its events.
#include "agent/mono/generated_code.h"

#include <algorithm>

namespace clrscope::agent {

void GeneratedCode::add(Piece piece) {
    const std::lock_guard lock(mutex_);
    // Mono uses the room of a method again if it gives up on compiling it.
    pieces_.erase(pieces_.lower_bound(piece.extent.begin), pieces_.lower_bound(piece.extent.end));
    pieces_.emplace(piece.extent.begin, std::move(piece));
}

void GeneratedCode::add_il_offsets(mono::CompiledCode code) {
    std::vector<IlBoundary> boundaries;
    for (const auto [il, native] : code.il_offsets()) boundaries.push_back({native, il});
    if (boundaries.empty()) return;
    std::ranges::stable_sort(boundaries, {}, &IlBoundary::native_offset);
    auto shared = std::make_shared<const std::vector<IlBoundary>>(boundaries);
    const Address start = code.start();
    const std::lock_guard lock(mutex_);
    if (const auto piece = pieces_.find(start); piece != pieces_.end()) piece->second.boundaries = std::move(shared);
}

void GeneratedCode::add_chunk(AddressRange chunk) {
    const std::lock_guard lock(mutex_);
    chunks_[chunk.begin] = chunk.end;
}

void GeneratedCode::remove_chunk(Address start) {
    const std::lock_guard lock(mutex_);
    const auto chunk = chunks_.extract(start);
    if (!chunk) return;
    pieces_.erase(pieces_.lower_bound(start), pieces_.lower_bound(chunk.mapped()));
    if (removed_) removed_->push_back({start, chunk.mapped()});
}

std::optional<GeneratedCode::Piece> GeneratedCode::find(Address address) const {
    const std::lock_guard lock(mutex_);
    const auto next = pieces_.upper_bound(address);
    if (next == pieces_.begin() || !std::prev(next)->second.extent.contains(address)) return std::nullopt;
    return std::prev(next)->second;
}

bool GeneratedCode::is_empty() const {
    const std::lock_guard lock(mutex_);
    return pieces_.empty();
}

std::vector<AddressRange> GeneratedCode::take_removed() {
    const std::lock_guard lock(mutex_);
    return removed_ ? std::exchange(*removed_, {}) : std::vector<AddressRange>();
}

void GeneratedCode::keep_removed(bool is_wanted) {
    const std::lock_guard lock(mutex_);
    removed_.reset();
    if (is_wanted) removed_.emplace();
}

}  // namespace clrscope::agent
