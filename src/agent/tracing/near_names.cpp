// Keeps the names that come closest to matching a GLOB.
#include "agent/tracing/near_names.h"

#include <algorithm>
#include <cctype>

#include "base/process.h"

namespace clrscope::agent {
namespace {

constexpr size_t most_near_names = 5;
constexpr size_t longest_piece = 64;

}  // namespace

NearNames::NearNames(std::string_view glob) {
    // People paste names from reports, with their parameters.
    for (std::string text : split(glob.substr(0, glob.find('(')), '*')) {
        if (text.empty()) continue;
        text.erase(0, text.size() - std::min(text.size(), longest_piece));
        Piece& piece = pieces_.emplace_back();
        for (const unsigned char letter : text) {
            const uint64_t position = uint64_t{1} << piece.length++;
            piece.positions_of[std::tolower(letter)] |= position;
            piece.positions_of[std::toupper(letter)] |= position;
        }
        most_edits_ += piece.length;
    }
    most_edits_ /= 3;
}

// Myers's method (JACM 46(3), 1999): a column of the table of edit distances is kept as the bits of its differences.
// It has to be quick, as every method of every assembly is offered.
size_t NearNames::Piece::edits_to_be_in(std::string_view name) const {
    const uint64_t last = uint64_t{1} << (length - 1);
    uint64_t rises = ~uint64_t{0}, falls = 0;
    size_t edits = length, fewest = length;
    for (const unsigned char letter : name) {
        const uint64_t equal = positions_of[letter];
        const uint64_t unchanged = (((equal & rises) + rises) ^ rises) | equal | falls;
        const uint64_t rises_across = falls | ~(unchanged | rises), falls_across = rises & unchanged;
        if ((rises_across & last) != 0) ++edits;
        if ((falls_across & last) != 0) --edits;
        rises = falls_across << 1 | ~(unchanged | rises_across << 1);
        falls = rises_across << 1 & unchanged;
        fewest = std::min(fewest, edits);
    }
    return fewest;
}

void NearNames::offer(std::string_view name, bool is_own) {
    size_t edits = 0;
    for (const Piece& piece : pieces_) edits += piece.edits_to_be_in(name);
    if (edits > most_edits_) return;
    nearest_.emplace(edits, !is_own, name.size(), name);
    if (nearest_.size() > most_near_names) nearest_.erase(std::prev(nearest_.end()));
}

std::vector<std::string> NearNames::names() const {
    std::vector<std::string> names;
    for (const auto& [edits, is_foreign, length, name] : nearest_) {
        if (edits <= std::get<0>(*nearest_.begin()) + 1) names.push_back(name);
    }
    return names;
}

}  // namespace clrscope::agent
