// The code that Mono has generated, from its events.
#include "agent/mono/generated_code.h"

namespace clrscope::agent {

void GeneratedCode::add(Piece piece) {
    const std::lock_guard lock(mutex_);
    // Mono uses the room of a method again if it gives up on compiling it.
    pieces_.erase(pieces_.lower_bound(piece.extent.begin), pieces_.lower_bound(piece.extent.end));
    pieces_.emplace(piece.extent.begin, std::move(piece));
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
