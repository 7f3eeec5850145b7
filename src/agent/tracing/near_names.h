// Keeps the names that come closest to matching a GLOB.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace clrscope::agent {

class NearNames {
public:
    explicit NearNames(std::string_view glob);

    void offer(std::string_view name, bool is_own);
    // The nearest first. Of equals, the application's own and then the shorter.
    std::vector<std::string> names() const;

private:
    // The text between two stars.
    struct Piece {
        size_t length = 0;
        std::array<uint64_t, 256> positions_of{};  // each letter, in either case

        size_t edits_to_be_in(std::string_view name) const;
    };

    std::vector<Piece> pieces_;
    size_t most_edits_ = 0;
    std::set<std::tuple<size_t, bool, size_t, std::string>> nearest_;
};

}  // namespace clrscope::agent
